question: >
  What does Hadoop cost? The 3-grams of 1,000 books, on tuned Hadoop with each kind of task, on one
  core, and on the fastest other counters that we found.
scale: 1

engines:
  clickhouse:
    command: ["{python}", -m, grambench.engines.peers.clickhouse_tokens, -n, "{n}",
              --threads, "{threads}", --output, "{output}", --files0-from, "{list}"]
  duckdb:
    command: ["{python}", -m, grambench.engines.peers.duckdb_tokens, -n, "{n}",
              --threads, "{threads}", --output, "{output}", --files0-from, "{list}"]

defaults: {job: ngrams, n: 3, books: 1000}

configurations:
  - {name: java-tasks, label: "Hadoop, Java tasks", engine: hadoop-java, cluster: managed}
  - {name: python-tasks, label: "Hadoop, Python tasks", engine: hadoop, cluster: managed}
  - {name: native-tasks, label: "Hadoop, native tasks", engine: hadoop-native, cluster: managed}
  - {name: "{engine}-core", label: "one {engine} core", grid: {engine: [python, native]}}
  # The books are tokenised, so that no peer pays for our text rules.
  - name: "two-threads-{engine}"
    label: "{engine}, two threads"
    tokenised: true
    threads: 2
    grid: {engine: [native, clickhouse, duckdb]}

hypotheses:
  - claim: Native tasks count 3-grams at least 5 times as fast as Java tasks.
    note: &not-blind We chose this bound after earlier runs of most of these programs.
    kind: ratio
    metric: wall_s
    figure: overview-headline
    of: java-tasks
    to: native-tasks
    at_least: 5
  - claim: With the text in memory, one native core beats Hadoop with any kind of task.
    note: *not-blind
    kind: ratio
    metric: wall_s
    figure: overview-headline
    of: [java-tasks, python-tasks, native-tasks]
    to: native-core
    at_least: 1
  - claim: The native counter is at least twice as fast as the fastest peer.
    note: *not-blind
    kind: ratio
    metric: wall_s
    figure: peers
    of: [two-threads-clickhouse, two-threads-duckdb]
    to: two-threads-native
    at_least: 2

figures:
  - name: overview-headline
    kind: side-by-side
    order: 1
    title: "Counting 3-grams: tuned Hadoop beside one core"
    of: ["*-tasks", "*-core"]
    labels: {python-core: one Python core}
  - name: costs-peers
    kind: side-by-side
    title: The native counter beside ClickHouse and DuckDB
    about: >
      All three have two threads, and get the books already cut into words. To repeat the runs of
      ClickHouse, first “pip install chdb”; without it, they are skipped.
    of: two-threads-*
    labels: {"*-native": native, "*-clickhouse": ClickHouse, "*-duckdb": DuckDB}

headline:
  - about: What Hadoop costs
    says: >
      On a machine with {cores native-core}, tuned Hadoop with tasks in Rust counts the 3-grams of
      {input native-core} in {time native-tasks}, and the same Rust code takes {time native-core} on
      one core without Hadoop.

findings:
  - >
    Hadoop with native tasks, against one native core: {change native-tasks native-core}.
    Hadoop with Python tasks, against one Python core: {change python-tasks python-core}.
  - >
    Native tasks, against Java tasks: {change native-tasks java-tasks}. More than the language
    differs: our native mapper adds up its counts before it writes them, while the Java one writes a
    record for each 3-gram, as textbooks do.

terms:
  3-gram: Three words in a row.
  tasks: The mappers and reducers that Hadoop starts. We wrote them in Python, in Java and in Rust.
  native: Written in Rust and compiled, either as a program of its own or as Hadoop's tasks.
  tuned: Hadoop with our settings.
  peer: A program by others that does the same count.
