question: >
  How do reducers, combining and the size of the input change the time, the splits and the
  memory of letter frequency on Hadoop? These are the 21 tests with Python tasks and tuned settings.
notebook: letters

# The 21 tests of Omrani, Palumbo and Ricci (2024), in their order.
default_scale: 0.01
defaults:
  job: letters
  engine: hadoop
  size: 1211MB
  split_bytes: 128MiB
  blocks: false
  reducers: 1
  in_mapper_combiner: true
  combiner: true

configurations:
  - {name: "00", label: "1 reducer"}
  - {name: "01", label: "2 reducers", reducers: 2}
  - {name: "02", label: "4 reducers", reducers: 4}
  - {name: "03", label: "8 reducers", reducers: 8}
  - {name: "04", label: "1 reducer, in-mapper only", combiner: false}
  - {name: "05", label: "1 reducer, combiner only", in_mapper_combiner: false}
  - {name: "06", label: "1 reducer, no combining", in_mapper_combiner: false, combiner: false}
  - {name: "07", label: "3 reducers, in-mapper only", reducers: 3, combiner: false}
  - {name: "08", label: "3 reducers, combiner only", reducers: 3, in_mapper_combiner: false}
  - {name: "09", label: "3 reducers, no combining", reducers: 3, in_mapper_combiner: false, combiner: false}
  - {name: "10", label: "100 MiB at scale 1", size: 100MiB}
  - {name: "11", label: "200 MiB at scale 1", size: 200MiB}
  - {name: "12", label: "300 MiB at scale 1", size: 300MiB}
  - {name: "13", label: "400 MiB at scale 1", size: 400MiB}
  - {name: "14", label: "500 MiB at scale 1", size: 500MiB}
  - {name: "15", label: "600 MiB at scale 1", size: 600MiB}
  - {name: "16", label: "700 MiB at scale 1", size: 700MiB}
  - {name: "17", label: "800 MiB at scale 1", size: 800MiB}
  - {name: "18", label: "900 MiB at scale 1", size: 900MiB}
  - {name: "19", label: "1000 MiB at scale 1", size: 1000MiB}
  - {name: "20", label: "1100 MiB at scale 1", size: 1100MiB}

hypotheses:
  # Splits are whole, so 0.78 of a block makes 1 split, and Hadoop lets the last run 10% over.
  - claim: Splits grow linearly with the input.
    kind: ratio
    metric: job1.splits
    figure: splits
    of: &sizes ["10", "11", "12", "13", "14", "15", "16", "17", "18", "19", "20"]
    to_metric: input_blocks
    at_least: 0.9
    at_most: 1.3
  - claim: Splits do not depend on reducers or combiners.
    kind: equal
    metric: job1.splits
    figure: splits
    of: &whole ["00", "01", "02", "03", "04", "05", "06", "07", "08", "09"]
  - claim: Job 2 has as many splits as job 1 has reducers.
    kind: equal
    metric: job2.splits
    figure: splits
    of: *whole
    to_metric: job1.reducers
  - claim: Job 1's memory, by summed counters, grows with the reducers.
    kind: monotonic
    metric: job1.physical_bytes
    figure: memory-counters
    of: &reducers ["00", "01", "02", "03"]
  - claim: Job 1's memory, by summed counters, grows with the input.
    kind: monotonic
    metric: job1.physical_bytes
    figure: memory-counters
    of: *sizes
    across_inputs: true
  - claim: Job 2's memory, by summed counters, grows with job 1's reducers.
    kind: monotonic
    metric: job2.physical_bytes
    figure: memory-counters
    of: *reducers
  - claim: The real peak of memory grows with the reducers.
    kind: monotonic
    metric: peak_rss_bytes
    figure: memory
    of: *reducers
  - claim: The real peak of memory grows with the input.
    kind: monotonic
    metric: peak_rss_bytes
    figure: memory
    of: *sizes
    across_inputs: true
  - claim: Without combining, the reducers' memory rises.
    kind: ratio
    metric: job1.reduce_physical_bytes
    figure: memory-counters
    of: ["06", "09"]
    to: ["04", "07"]
    at_least: 1
  - claim: Without combining, the job's total memory does not rise (by more than a tenth).
    kind: ratio
    metric: job1.physical_bytes
    figure: memory-counters
    of: ["06", "09"]
    to: ["04", "07"]
    at_most: 1.1
  - claim: More reducers do not make letter counting faster (by more than a tenth).
    kind: ratio
    metric: wall_s
    figure: time
    of: ["01", "02", "03"]
    to: "00"
    at_least: 0.9
  - claim: In-mapper combining beats the combiner alone.
    kind: ratio
    metric: wall_s
    figure: time
    of: ["04", "07"]
    to: ["05", "08"]
    at_most: 1
  - claim: The combiner alone beats no combining.
    kind: ratio
    metric: wall_s
    figure: time
    of: ["05", "08"]
    to: ["06", "09"]
    at_most: 1

figures:
  - &job-by-job
    name: letters-time
    kind: side-by-side
    order: 4
    title: "Letter frequency on Hadoop: time"
    heading: >
      With both kinds of combining, counting letters takes {time 00}; with neither, {time 06}
    about: >
      Wall time of each job, from launching its client to its end. Job 1 counts, and job 2 works out
      the frequencies.
    metrics: [job1.wall_s, job2.wall_s]
    bars: true
    labels: &numbered {"*": "{label} ({name})"}
  - <<: *job-by-job
    name: letters-splits
    heading: null
    on_page: false  # earlier-study has the splits too
    title: "Letter frequency on Hadoop: splits"
    about: The number of input splits, which is the number of map tasks.
    metrics: [job1.splits, job2.splits]
  - <<: *job-by-job
    name: letters-memory
    heading: null
    on_page: false  # the figure of the counters has the real peaks too
    title: "Letter frequency on Hadoop: memory"
    about: The most resident memory that the job's processes held at one moment.
    metrics: [job1.peak_rss_bytes, job2.peak_rss_bytes]
  - name: letters-memory-counters
    kind: memory-counters
    title: Hadoop's memory counters
    labels: *numbered
  - name: earlier-study
    kind: side-by-side
    title: Our results beside the earlier study's
    about: >
      Not like for like: compare the shapes. Omrani, Palumbo and Ricci (2024), repository
      Etto48/CloudComputingProject: Java tasks on three virtual machines of 2 threads (Xeon Silver
      4208, 6.8 GB each), 1.21 GB of English, one run each; their single-core programs are their
      own, in Python and Rust. Our tasks are Python, through Hadoop Streaming, and our input is as
      large as theirs only at scale 1.
    of: ["*", baselines/*]
    labels: *numbered
    metrics: [wall_s, job1.splits, job1.physical_bytes]
    log: [wall_s]
    reported_by: Omrani, Palumbo and Ricci (2024)
    reported:
      "00": [76.1, 9, 6.40GiB]
      "01": [92.4, 9, 6.31GiB]
      "02": [89.0, 9, 6.77GiB]
      "03": [93.3, 9, 7.51GiB]
      "04": [80.4, 9, 6.29GiB]
      "05": [247.0, 9, 4.61GiB]
      "06": [892.9, 9, 4.74GiB]
      "07": [78.1, 9, 6.08GiB]
      "08": [310.8, 9, 5.28GiB]
      "09": [774.6, 9, 4.98GiB]
      "10": [58.5, 1, 0.88GiB]
      "11": [55.2, 2, 1.65GiB]
      "12": [56.0, 3, 2.02GiB]
      "13": [54.9, 4, 2.80GiB]
      "14": [60.3, 4, 2.67GiB]
      "15": [57.2, 5, 3.26GiB]
      "16": [66.1, 6, 3.88GiB]
      "17": [73.4, 7, 4.61GiB]
      "18": [73.3, 7, 4.98GiB]
      "19": [78.2, 8, 5.25GiB]
      "20": [83.7, 9, 6.27GiB]
      baselines/python-stream: [293]
      baselines/python-whole: [298]
      baselines/native-stream: [24]
      baselines/native-whole: [19]
  - {kind: timeline, of: ["00", "06"]}

findings:
  - >
    Without any combining the count takes {time 06}, against {time 00} with both kinds:
    {change 06 00}.
  - >
    With 8 reducers it takes {time 03}, against {time 00} with one: {change 03 00}.
  - >
    The real peak of memory is {value 10 peak_rss_bytes} for {value 10 input_bytes} of text,
    {value 13 peak_rss_bytes} for {value 13 input_bytes}, and {value 20 peak_rss_bytes} for
    {value 20 input_bytes}.

terms:
  in-mapper combining: A mapper adds up its counts in a table before it writes them.
