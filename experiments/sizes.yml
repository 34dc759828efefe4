question: >
  How does the time to count letters grow with the input, on one core and on Hadoop with native
  tasks? letters/10 to letters/20 run Hadoop's Python tasks over the same range.

default_scale: 0.01
defaults: {job: letters}

configurations:
  - name: "{engine}-{read}-{size}"
    grid:
      engine: [python, native]
      read: [stream, whole]
      size: [100MiB, 200MiB, 400MiB, 600MiB, 800MiB, 1100MiB]
  - name: "hadoop-native-{size}"
    engine: hadoop-native
    split_bytes: 128MiB
    grid: {size: [100MiB, 400MiB, 800MiB, 1100MiB]}

hypotheses:
  - claim: Native tasks on Hadoop beat Python tasks at counting letters, on the largest input.
    kind: ratio
    metric: wall_s
    figure: time-against-size
    of: hadoop-native-1100MiB
    to: letters/20
    at_most: 1
  - claim: Native tasks on Hadoop beat one native core, on the largest input.
    kind: ratio
    metric: wall_s
    figure: time-against-size
    of: hadoop-native-1100MiB
    to: native-stream-1100MiB
    at_most: 1
  - claim: Reading the whole file takes more memory as the input grows.
    kind: monotonic
    metric: peak_rss_bytes
    figure: claims
    of: [native-whole-100MiB, native-whole-400MiB, native-whole-800MiB, native-whole-1100MiB]
    across_inputs: true

figures:
  - name: time-against-size
    kind: against
    order: 3
    on_page: false  # break-even has the same points
    title: "Counting letters: time against input size"
    about: Hadoop's times are of both jobs.
    of: &sizes [letters/1*, letters/20, "*"]
    against: input_bytes
    lines: &lines [engine, read]
    log: [wall_s]
  - name: break-even
    kind: fit
    title: "Counting letters: each engine's fixed cost and rate"
    of: *sizes
    lines: *lines
  - name: best-case-projections
    kind: projection
    title: Counting letters on more workers, predicted
    on_page: false  # a prediction
    of: *sizes
  - {name: sizes-claims, kind: hypotheses, title: The claims against their bounds, on_page: false}

headline:
  - about: Letters in native code
    says: >
      For {input native-stream-1100MiB}, Hadoop with native tasks takes
      {time hadoop-native-1100MiB}, against {time native-stream-1100MiB} for one native core:
      {change hadoop-native-1100MiB native-stream-1100MiB}.

findings:
  - >
    Hadoop with native tasks takes {time hadoop-native-100MiB} for {input hadoop-native-100MiB}, and
    {time hadoop-native-1100MiB} for {value hadoop-native-1100MiB input_bytes}.
  - >
    On the largest input, Hadoop takes {time hadoop-native-1100MiB} with native tasks and
    {time letters/20} with Python tasks: {change hadoop-native-1100MiB letters/20}.

terms:
  tasks: The mappers and reducers that Hadoop starts. We wrote them in Python, in Java and in Rust.
  native: Written in Rust and compiled, either as a program of its own or as Hadoop's tasks.
