question: >
  How fast is the native counter beside cat, numpy, ClickHouse, DuckDB, Polars, Spark, a shell
  pipeline and Hadoop's Java word count?
scale: 1

engines:
  cat:
    command: [cat, "{inputs}"]
    answers: false
  duckdb:  # on raw text, with our text rules in SQL
    command: ["{python}", -m, grambench.engines.peers.duckdb_ngrams, -n, "{n}",
              --threads, "{threads}", --output, "{output}", --files0-from, "{list}"]
    version: ["{python}", -c, "import duckdb; print(duckdb.__version__)"]
  duckdb-tokens:
    command: ["{python}", -m, grambench.engines.peers.duckdb_tokens, -n, "{n}",
              --threads, "{threads}", --output, "{output}", --files0-from, "{list}"]
  clickhouse:
    command: ["{python}", -m, grambench.engines.peers.clickhouse_tokens, -n, "{n}",
              --threads, "{threads}", --output, "{output}", --files0-from, "{list}"]
  polars:
    command: ["{python}", -m, grambench.engines.peers.polars_tokens, -n, "{n}",
              --threads, "{threads}", --output, "{output}", --files0-from, "{list}"]
  spark:
    command: ["{python}", -m, grambench.engines.peers.spark_tokens, -n, "{n}",
              --threads, "{threads}", --output, "{output}", --files0-from, "{list}"]
  numpy:
    command: ["{python}", -m, grambench.engines.peers.numpy_letters,
              --output, "{output}", --files0-from, "{list}"]
  shell:
    command:
      - sh
      - -c
      - |
        export LC_ALL=C
        cat -- "$@" | tr ' ' '\n' | sort -S 2G | uniq -c | awk '{print $2 "\t" $1}'
      - sh
      - "{inputs}"
    version: [sort, --version]
  java-wordcount:
    jar: examples
    command: [wordcount, "{input}", "{output}"]
  command-line:
    command: ["{python}", -m, grambench, letters, -i, "{inputs}"]
    version: ["{python}", -m, grambench, --version]

defaults: {job: ngrams, engine: native}

configurations:
  - name: "letters-{language}"
    job: letters
    size: 1211MB
    grid: {language: [english, italian, spanish]}
  - {name: letters-cat, like: letters-english, engine: cat}
  - {name: letters-numpy, like: letters-english, engine: numpy}
  - {name: letters-one-line, job: letters, engine: command-line, text: "One line of text.\n"}

  # The books are tokenised, so that no peer pays for our text rules.
  - name: "native-n{n}-t{threads}"
    label: "native, {n}-grams, threads: {threads}"
    books: 1000
    tokenised: true
    grid: {n: [1, 3, 5], threads: [1, 2]}
  - name: "duckdb-n{n}-t{threads}"
    label: "duckdb, {n}-grams, threads: {threads}"
    engine: duckdb-tokens
    books: 1000
    tokenised: true
    grid: {n: [1, 3, 5], threads: [1, 2]}
  - name: "{engine}-n{n}-t{threads}"
    label: "{engine}, {n}-grams, threads: {threads}"
    books: 1000
    tokenised: true
    grid: {engine: [clickhouse, polars, spark], n: [1, 3, 5], threads: [2]}
  # What the rules cost.
  - name: "raw-{engine}-n1-t2"
    n: 1
    books: 1000
    threads: 2
    grid: {engine: [native, duckdb]}

  - {name: native-n5-t1-256MB, like: native-n5-t1, memory: 256MB}
  - {name: native-n5-t2-256MB, like: native-n5-t2, memory: 256MB}
  - name: "one-file-t{threads}"
    n: 3
    size: 438MB
    grid: {threads: [1, 2]}
  - {name: one-file-tenth, like: one-file-t1, size: 43.8MB}

  # These two split at spaces and know nothing of case, so all here read the books tokenised.
  - name: "words-{engine}"
    n: 1
    books: 1000
    tokenised: true
    grid: {engine: [native, shell]}
  - name: words-hadoop-native
    like: words-native
    engine: hadoop-native
    cluster: managed
    reducers: 1
    split_bytes: 128MiB
  - name: words-java
    like: words-native
    engine: java-wordcount
    cluster: managed
    # The same splits as ours.
    settings:
      mapreduce.job.inputformat.class: org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat
      mapreduce.input.fileinputformat.split.maxsize: 134217728
  - {name: words-java-tuned, like: words-java, profile: tuned}  # and our job's settings too

hypotheses:
  - claim: Counting letters on one thread takes at most 2 times the time of cat.
    kind: ratio
    metric: wall_s
    figure: peers-targets
    of: letters-english
    to: letters-cat
    at_most: 2
    target: true
  - claim: Italian and Spanish take at most 1.5 times the time of as much English.
    kind: ratio
    metric: wall_s
    figure: peers-targets
    of: [letters-italian, letters-spanish]
    to: letters-english
    at_most: 1.5
    across_inputs: true
  - claim: Counting letters as a stream stays under 32 MB.
    kind: ratio
    metric: peak_rss_bytes
    figure: peers-targets
    of: [letters-english, letters-italian, letters-spanish]
    to_value: 32_000_000
    at_most: 1
  - claim: For 3- and 5-grams, DuckDB takes at least 6 times as long at equal threads.
    kind: ratio
    metric: wall_s
    figure: peers-targets
    of: [duckdb-n3-t1, duckdb-n3-t2, duckdb-n5-t1, duckdb-n5-t2]
    to: [native-n3-t1, native-n3-t2, native-n5-t1, native-n5-t2]
    at_least: 6
  - claim: For 1-grams, DuckDB takes at least 4 times as long at equal threads.
    kind: ratio
    metric: wall_s
    figure: peers-targets
    of: [duckdb-n1-t1, duckdb-n1-t2]
    to: [native-n1-t1, native-n1-t2]
    at_least: 4
  - claim: For 1-grams, ClickHouse takes at least 4 times as long on two threads.
    kind: ratio
    metric: wall_s
    figure: peers-targets
    of: clickhouse-n1-t2
    to: native-n1-t2
    at_least: 4
  - claim: For 3- and 5-grams, ClickHouse takes at least 7 times as long on two threads.
    kind: ratio
    metric: wall_s
    figure: peers-targets
    of: [clickhouse-n3-t2, clickhouse-n5-t2]
    to: [native-n3-t2, native-n5-t2]
    at_least: 7
  - claim: Polars takes at least 4 times as long on two threads.
    kind: ratio
    metric: wall_s
    figure: peers-targets
    of: [polars-n1-t2, polars-n3-t2, polars-n5-t2]
    to: &ours [native-n1-t2, native-n3-t2, native-n5-t2]
    at_least: 4
  - claim: Spark on one machine takes at least 20 times as long on two threads.
    kind: ratio
    metric: wall_s
    figure: peers-targets
    of: [spark-n1-t2, spark-n3-t2, spark-n5-t2]
    to: *ours
    at_least: 20
  - claim: For letters, numpy takes at least 5 times as long.
    kind: ratio
    metric: wall_s
    figure: peers-targets
    of: letters-numpy
    to: letters-english
    at_least: 5
  - claim: One thread takes at least 1.7 times as long as two, on one big file and on many small.
    kind: ratio
    metric: wall_s
    figure: peers-targets
    of: [one-file-t1, native-n3-t1]
    to: [one-file-t2, native-n3-t2]
    at_least: 1.7
  - claim: With a limit of 256 MB, the 5-grams are the same bytes.
    kind: equal
    metric: answer
    figure: peers-targets
    of: &limited [native-n5-t1-256MB, native-n5-t2-256MB]
    to: &unlimited [native-n5-t1, native-n5-t2]
  - claim: With a limit of 256 MB, the peak is at most 1.2 times the limit.
    kind: ratio
    metric: peak_rss_bytes
    figure: peers-targets
    of: *limited
    to_metric: memory_limit_bytes
    at_most: 1.2
  - claim: With a limit of 256 MB, the 5-grams take at most twice the time.
    kind: ratio
    metric: wall_s
    figure: peers-targets
    of: *limited
    to: *unlimited
    at_most: 2
  - claim: With a limit of 256 MB, the 5-grams take at most 1.5 times the time.
    kind: ratio
    metric: wall_s
    figure: peers-targets
    of: *limited
    to: *unlimited
    at_most: 1.5
  - claim: Ten times the input takes at most 12 times the time.
    kind: ratio
    metric: wall_s
    figure: peers-targets
    of: one-file-t1
    to: one-file-tenth
    at_most: 12
    across_inputs: true
  - claim: Hadoop's Java word count takes at least twice as long as native tasks.
    kind: ratio
    metric: wall_s
    figure: peers-targets
    of: words-java
    to: words-hadoop-native
    at_least: 2
    note: Java has only packed splits here, and the native tasks have the whole tuned profile.
  - claim: The command counts the letters of one line in at most 0.15 s.
    kind: ratio
    metric: wall_s
    figure: peers-targets
    of: letters-one-line
    to_value: 0.15
    at_most: 1
    target: true

figures:
  - {name: peers-targets, kind: hypotheses, title: The native counter against its targets}
  - name: overview-peers
    kind: side-by-side
    title: Counting n-grams on two threads, beside the peers
    of: ["[!r]*-n1-t2", "*-n3-t2", "*-n5-t2"]
    labels:
      "*-n1-t2": "{engine}, 1-grams"
      "*-n3-t2": "{engine}, 3-grams"
      "*-n5-t2": "{engine}, 5-grams"

findings:
  - >
    For 3-grams on two threads, ClickHouse takes {time clickhouse-n3-t2}, against
    {time native-n3-t2} for the native counter: {change clickhouse-n3-t2 native-n3-t2}.
  - >
    For 3-grams on two threads, DuckDB takes {time duckdb-n3-t2}, against {time native-n3-t2} for
    the native counter: {change duckdb-n3-t2 native-n3-t2}.

terms:
  native: Written in Rust and compiled, either as a program of its own or as Hadoop's tasks.
  peer: A program by others that does the same count.
