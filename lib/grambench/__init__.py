"""A benchmarking study of MapReduce text counting.

The public interface is the command line and the names in `__all__`. The rest may change.
"""

from grambench.api import check, count_letters, count_ngrams, load_results, run_job
from grambench.errors import GrambenchError

__version__ = "0.1.0"
__all__ = ["GrambenchError", "check", "count_letters", "count_ngrams", "load_results", "run_job"]
