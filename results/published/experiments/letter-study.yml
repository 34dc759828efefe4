question: >
  Does the earlier study of letters hold here? These are its 21 tests, with Java tasks and stock
  settings as it had them, the one that it could not finish, and its single-core programs.
scale: 1

defaults: {job: letters, size: 1211MB}

# The tests of Omrani, Palumbo and Ricci (2024), by their numbers. The slow ones run once.
configurations:
  - name: "00"
    label: 1 reducer
    engine: hadoop-java
    cluster: managed
    profile: stock
    split_bytes: 128MiB  # which is the size of a block
    reducers: 1
    in_mapper_combiner: true
    combiner: true
  - {name: "01", like: "00", label: 2 reducers, reducers: 2}
  - {name: "02", like: "00", label: 4 reducers, reducers: 4}
  - {name: "03", like: "00", label: 8 reducers, reducers: 8}
  - {name: "04", like: "00", label: "1 reducer, in-mapper only", combiner: false, most_repeats: 1}
  - {name: "05", like: "04", label: "1 reducer, combiner only", in_mapper_combiner: false, combiner: true}
  - {name: "06", like: "05", label: "1 reducer, no combining", combiner: false}
  - {name: "07", like: "04", label: "3 reducers, in-mapper only", reducers: 3}
  - {name: "08", like: "05", label: "3 reducers, combiner only", reducers: 3}
  - {name: "09", like: "06", label: "3 reducers, no combining", reducers: 3}
  - {name: "10", like: "00", label: 100 MiB, size: 100MiB, most_repeats: 1}
  - {name: "11", like: "10", label: 200 MiB, size: 200MiB}
  - {name: "12", like: "10", label: 300 MiB, size: 300MiB}
  - {name: "13", like: "10", label: 400 MiB, size: 400MiB}
  - {name: "14", like: "10", label: 500 MiB, size: 500MiB}
  - {name: "15", like: "10", label: 600 MiB, size: 600MiB}
  - {name: "16", like: "10", label: 700 MiB, size: 700MiB}
  - {name: "17", like: "10", label: 800 MiB, size: 800MiB}
  - {name: "18", like: "10", label: 900 MiB, size: 900MiB}
  - {name: "19", like: "10", label: 1000 MiB, size: 1000MiB}
  - {name: "20", like: "10", label: 1100 MiB, size: 1100MiB}
  - {name: four-uncombined, like: "06", label: "4 reducers, no combining", reducers: 4}
  - name: "{engine}-{read}"
    label: "one {engine} core, {read}"
    grid: {engine: [python, native], read: [stream, whole]}

# All but the last are that study's claims. "Far" is taken as 10 times, and "about" as 1.5 times.
hypotheses:
  - claim: The splits follow the size of the input, whatever the reducers and the combining.
    note: Splits are whole, so 0.78 of a block makes 1 split, and Hadoop lets the last run 10% over.
    kind: ratio
    metric: job1.splits
    figure: earlier
    of: ["00", "01", "02", "03", "04", "05", "06", "07", "08", "09", "10", "11", "12", "13", "14", "15", "16", "17", "18", "19", "20"]
    to_metric: input_blocks
    at_least: 0.9
    at_most: 1.3
  - claim: The second job has as many splits as the first has reducers.
    kind: equal
    metric: job2.splits
    figure: claims
    of: ["00", "01", "02", "03"]
    to_metric: job1.reducers
  - claim: Hadoop's virtual memory grows with the reducers, and with the input.
    kind: ratio
    metric: job1.virtual_bytes
    figure: earlier
    of: ["03", "20"]
    to: ["00", "10"]
    at_least: 1
    across_inputs: true
  - claim: In-mapper combining beats the combiner, and the combiner beats no combining.
    kind: ratio
    metric: wall_s
    figure: earlier
    of: ["04", "07", "05", "08"]
    to: ["05", "08", "06", "09"]
    at_most: 1
  - claim: More reducers do not make letter counting faster, by more than a tenth.
    kind: ratio
    metric: wall_s
    figure: earlier
    of: ["01", "02", "03"]
    to: "00"
    at_least: 0.9
  - claim: Hadoop with Java tasks beats one Python core at counting letters.
    note: With our tuned settings, it had lost.
    kind: ratio
    metric: wall_s
    figure: earlier
    of: "00"
    to: python-stream
    at_most: 1
  - claim: One Rust core beats Hadoop with Java tasks at counting letters.
    kind: ratio
    metric: wall_s
    figure: earlier
    of: "00"
    to: native-stream
    at_least: 1
  - claim: Streaming and reading the whole file take about the same time.
    note: In earlier runs of ours, that had failed for the Rust core.
    kind: ratio
    metric: wall_s
    figure: earlier
    of: [python-whole, native-whole]
    to: [python-stream, native-stream]
    at_least: 0.667
    at_most: 1.5
  - claim: Streaming on one core takes far less memory than reading the whole file, or than Hadoop.
    kind: ratio
    metric: peak_rss_bytes
    figure: claims
    of: [python-whole, native-whole, "00", "00"]
    to: [python-stream, native-stream, python-stream, native-stream]
    at_least: 10
  - claim: Hadoop's counter of virtual memory is at least 5 times the real peak.
    kind: ratio
    metric: job1.virtual_bytes
    figure: counters
    of: ["00", "03"]
    to_metric: job1.peak_rss_bytes
    at_least: 5

figures:
  - name: letter-study-earlier
    kind: side-by-side
    order: 4
    title: Our Java tasks beside the earlier study's
    about: >
      Java tasks and stock settings on both sides, but other machines: compare the shapes. Omrani,
      Palumbo and Ricci (2024), repository Etto48/CloudComputingProject: three virtual machines of 2
      threads (Xeon Silver 4208, 6.8 GB each), one run each. The single-core programs are their own.
    labels: {"??": "{label} ({name})"}
    metrics: [wall_s, job1.splits, job1.virtual_bytes]
    log: [wall_s]
    reported_by: Omrani, Palumbo and Ricci (2024)
    reported:
      "00": [76.1, 9, 36.03GiB]
      "01": [92.4, 9, 39.64GiB]
      "02": [89.0, 9, 46.86GiB]
      "03": [93.3, 9, 61.30GiB]
      "04": [80.4, 9, 36.03GiB]
      "05": [247.0, 9, 36.08GiB]
      "06": [892.9, 9, 36.09GiB]
      "07": [78.1, 9, 43.25GiB]
      "08": [310.8, 9, 43.30GiB]
      "09": [774.6, 9, 43.32GiB]
      "10": [58.5, 1, 7.21GiB]
      "11": [55.2, 2, 10.82GiB]
      "12": [56.0, 3, 14.42GiB]
      "13": [54.9, 4, 18.02GiB]
      "14": [60.3, 4, 18.02GiB]
      "15": [57.2, 5, 21.62GiB]
      "16": [66.1, 6, 25.23GiB]
      "17": [73.4, 7, 28.83GiB]
      "18": [73.3, 7, 28.83GiB]
      "19": [78.2, 8, 32.43GiB]
      "20": [83.7, 9, 36.04GiB]
      python-stream: [293]
      python-whole: [298]
      native-stream: [24]
      native-whole: [19]
  - name: letter-study-counters
    kind: memory-counters
    title: Hadoop's memory counters beside the real peak
    of: ["00", "03", "10", "13", "20"]
  - {name: letter-study-claims, kind: hypotheses, title: The claims against their bounds, on_page: false}

findings:
  - >
    With both kinds of combining the count takes {time 00}, with only the combiner
    {time 05}, and with neither {time 06}.
  - >
    One Python core takes {time python-stream}. The earlier study's Python program took 293 s on its
    machine, and so lost to Hadoop.
  - >
    With four reducers and no combining, the earlier study's shuffle ran out of memory. Here that job
    ends, after {time four-uncombined}.
  - >
    Hadoop's counter of virtual memory says {value 00 job1.virtual_bytes} for the first job, whose
    processes really held at most {value 00 job1.peak_rss_bytes}.
  - about: The letter study
    reported: >
      Omrani, Palumbo and Ricci (2024): 1.21 GB of English and Java tasks, on three machines of 2
      threads
    says: "{input 00} and Java tasks, on one machine with {cores 00}"
  - about: No combining, over both kinds
    reported: 11.7×
    says: "{ratio 06 00}"
  - about: A combiner only, over in-mapper combining only
    reported: 3.07×
    says: "{ratio 05 04}"
  - about: 8 reducers, over 1
    reported: 1.23×
    says: "{ratio 03 00}"
  - about: Hadoop, over one Python core
    reported: 0.26×
    says: "{ratio 00 python-stream}"
  - about: Hadoop, over one Rust core
    reported: 3.17×
    says: "{ratio 00 native-stream}"
  - about: Virtual memory of the first job
    reported: 38.7 GB
    says: "{value 00 job1.virtual_bytes}"
  - about: Four reducers and no combining
    reported: ran out of memory
    says: ends after {time four-uncombined}

terms:
  in-mapper combining: A mapper adds up its counts in a table before it writes them.
