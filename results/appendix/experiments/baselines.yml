question: >
  What does one core make of the input that Hadoop reads in letters/00, in Python and in Rust,
  streaming and reading the whole file?

default_scale: 0.01
defaults: {job: letters, size: 1211MB}

configurations:
  - name: "{engine}-{read}"
    label: "{engine}, {read}"
    grid: {engine: [python, native], read: [stream, whole]}

# "Far less" and "very different" are taken as 10 times, and "about the same" as within 1.5 times.
hypotheses:
  - claim: Hadoop beats one Python core at counting letters.
    kind: ratio
    metric: wall_s
    figure: hadoop-and-baselines
    of: letters/00
    to: python-stream
    at_most: 1
  - claim: One native core beats Hadoop at counting letters.
    kind: ratio
    metric: wall_s
    figure: hadoop-and-baselines
    of: letters/00
    to: native-stream
    at_least: 1
  - claim: Streaming on one core uses far less memory than Hadoop, by real peaks.
    kind: ratio
    metric: peak_rss_bytes
    figure: hadoop-and-baselines
    of: [letters/00, letters/00]
    to: [python-stream, native-stream]
    at_least: 10
  - claim: Streaming on one core uses far less memory than Hadoop's summed counters show.
    kind: ratio
    metric: job1.physical_bytes
    figure: claims
    of: [letters/00, letters/00]
    to: [python-stream, native-stream]
    to_metric: peak_rss_bytes
    at_least: 10
  - claim: Streaming and reading the whole file take about the same time.
    kind: ratio
    metric: wall_s
    figure: hadoop-and-baselines
    of: [python-whole, native-whole]
    to: [python-stream, native-stream]
    at_least: 0.667
    at_most: 1.5
  - claim: Reading the whole file takes far more memory than streaming.
    kind: ratio
    metric: peak_rss_bytes
    figure: hadoop-and-baselines
    of: [python-whole, native-whole]
    to: [python-stream, native-stream]
    at_least: 10

figures:
  - name: hadoop-and-baselines
    kind: side-by-side
    order: 2
    title: "Counting letters: Hadoop beside one core"
    heading: >
      Counting letters takes {time letters/00} on Hadoop with Python tasks, {time python-stream} on
      one Python core, and {time native-stream} on one native core
    of: [letters/00, letters/06, "*"]
    labels: {letters/*: "{engine}, {label}"}
  - name: baselines-memory-over-time
    on_page: false  # the figure above has the peaks
    kind: memory-over-time
    title: Memory over time on one core
  - {name: baselines-claims, kind: hypotheses, title: The claims against their bounds, on_page: false}

headline:
  - about: Letters in Python
    says: >
      For {input python-stream}, Hadoop with Python tasks takes {time letters/00}, against
      {time python-stream} for one Python core: {change letters/00 python-stream}.

findings:
  - >
    Hadoop's memory peaks at {value letters/00 peak_rss_bytes}. Reading a stream, one Python core
    needs {value python-stream peak_rss_bytes}, and one native core
    {value native-stream peak_rss_bytes}.
  - >
    Reading the whole file, one native core takes {time native-whole} and
    {value native-whole peak_rss_bytes}. Against {time native-stream} for a stream, that is
    {change native-whole native-stream}.

terms:
  tasks: The mappers and reducers that Hadoop starts. We wrote them in Python, in Java and in Rust.
  native: Written in Rust and compiled, either as a program of its own or as Hadoop's tasks.
