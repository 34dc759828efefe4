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

# The claims are tested on Java tasks, in letter-study.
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
    on_page: false  # they are those of letter-study
    title: "Letter frequency on Hadoop: splits"
    about: The number of input splits, which is the number of map tasks.
    metrics: [job1.splits, job2.splits]
  - <<: *job-by-job
    name: letters-memory
    heading: null
    on_page: false  # a finding has its numbers
    title: "Letter frequency on Hadoop: memory"
    about: The most resident memory that the job's processes held at one moment.
    metrics: [job1.peak_rss_bytes, job2.peak_rss_bytes]
  - name: letters-memory-counters
    kind: memory-counters
    on_page: false  # letter-study has the same figure for Java tasks
    title: Hadoop's memory counters
    labels: *numbered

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
