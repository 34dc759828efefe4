"""The keys and options of Hadoop's that grambench itself sets."""

REDUCERS_KEY = "mapreduce.job.reduces"
MIN_SPLIT = "mapreduce.input.fileinputformat.split.minsize"
MAX_SPLIT = "mapreduce.input.fileinputformat.split.maxsize"
PACKED_SPLIT_BYTES = 1 << 27
STREAMING_JAR_KEY = "stream.shipped.hadoopstreaming"
LOCAL_MAPS = "mapreduce.local.map.tasks.maximum"
LOCAL_REDUCES = "mapreduce.local.reduce.tasks.maximum"
# Hadoop's default. The embedded runner's tasks are threads, which would share static fields.
ONE_AT_A_TIME = {LOCAL_MAPS: "1", LOCAL_REDUCES: "1"}
# The client otherwise looks for the job's end once a second, or every five if it prints nothing.
QUICK_POLLING = {
    "mapreduce.client.progressmonitor.pollinterval": "20",
    "mapreduce.client.completion.pollinterval": "20",
}
# HDFS's client otherwise sleeps for 400 ms whenever a file is not ready to be closed. Each wait is
# twice the one before, so more tries make up the same patience.
QUICK_WRITING = (
    "-Ddfs.client.block.write.locateFollowingBlock.initial.delay.ms=5",
    "-Ddfs.client.block.write.locateFollowingBlock.retries=12",
)
# Two keys of `check`'s trials: the jar of its classes, and whether tasks are kept apart.
TRIAL_JAR, TRIAL_RETRY = "grambench.trial.jar", "grambench.trial.retry"
ALWAYS = {
    "stream.map.input.ignoreKey": "true",  # or packed lines arrive behind their offsets
    "stream.jobconf.truncate.limit": "20000",  # settings reach tasks as environment variables
    "mapreduce.job.maps": "1",  # the old API's default of 2 cuts a single block in two
}
# Those of Streaming's options that a user's scripts may have, and what each takes.
STREAMING_OPTIONS = {
    "-partitioner": "CLASS",
    "-inputformat": "CLASS",
    "-outputformat": "CLASS",
    "-cmdenv": "NAME=VALUE",
    "-libjars": "JAR,JAR",
}


def split_keys(size: int | None, packed: bool, input_bytes: int, on_yarn: bool) -> dict[str, str]:
    """The keys that give splits of a size, in Hadoop's new API and in its old one alike."""
    if packed:
        return {MAX_SPLIT: str(size or PACKED_SPLIT_BYTES)}
    if not size:
        return {}
    keys = {MIN_SPLIT: str(size), MAX_SPLIT: str(size)}
    # The old API, which Streaming uses, knows no largest size. It aims at a number of maps instead.
    keys["mapreduce.job.maps"] = str(input_bytes // size + 1)
    if not on_yarn:  # the embedded runner resets that number to 1
        keys["fs.local.block.size"] = str(size)
    return keys
