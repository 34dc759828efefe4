question: Does the native counter meet its targets for speed?
default_scale: 1

engines:
  cat:
    command: [cat, "{inputs}"]
    answers: false
  # The engine `native` picks the best vector instructions itself, so these two call its program.
  # Their `version` fails on a processor that lacks the instructions, which skips their runs.
  avx2:
    command: [grambench-native, letters, --threads=1, --vector=avx2,
              --output, "{output}", --files0-from, "{list}"]
    version:
      - sh
      - -c
      - grambench-native letters --vector=avx2 </dev/null >/dev/null && grambench-native --version
  avx512:
    command: [grambench-native, letters, --threads=1, --vector=avx512,
              --output, "{output}", --files0-from, "{list}"]
    version:
      - sh
      - -c
      - grambench-native letters --vector=avx512 </dev/null >/dev/null && grambench-native --version
  clickhouse:
    command: ["{python}", -m, grambench.engines.peers.clickhouse_tokens, -n, "{n}",
              --threads, "{threads}", --output, "{output}", --files0-from, "{list}"]

defaults: {job: ngrams, engine: native}

configurations:
  - name: "letters-{engine}"
    job: letters
    size: 1211MB
    grid: {engine: [cat, avx2, avx512]}
  # The books are tokenised, so that ClickHouse does not pay for our text rules.
  - name: "{engine}-n{n}"
    books: 1000
    tokenised: true
    threads: 2
    grid: {engine: [native, clickhouse], n: [1, 3, 5]}
  - name: "no-limit-t{threads}"
    n: 5
    books: 1000
    grid: {threads: [1, 2]}
  - {name: 256MB-t1, like: no-limit-t1, memory: 256MB}
  - {name: 256MB-t2, like: no-limit-t2, memory: 256MB}

hypotheses:
  - claim: With AVX2, letters on one thread take at most 3 times the time of cat.
    kind: ratio
    metric: wall_s
    of: letters-avx2
    to: letters-cat
    at_most: 3
    target: true
  - claim: With AVX-512, letters on one thread take at most 1.8 times the time of cat.
    kind: ratio
    metric: wall_s
    of: letters-avx512
    to: letters-cat
    at_most: 1.8
    target: true
  - claim: For 1-grams, ClickHouse takes at least 4 times as long on two threads.
    kind: ratio
    metric: wall_s
    of: clickhouse-n1
    to: native-n1
    at_least: 4
    target: true
  - claim: For 3-grams, ClickHouse takes at least 7 times as long on two threads.
    kind: ratio
    metric: wall_s
    of: clickhouse-n3
    to: native-n3
    at_least: 7
    target: true
  - claim: For 5-grams, ClickHouse takes at least 7 times as long on two threads.
    kind: ratio
    metric: wall_s
    of: clickhouse-n5
    to: native-n5
    at_least: 7
    target: true
  - claim: On one thread, 5-grams in 256 MB take at most 1.5 times as long as with no limit.
    kind: ratio
    metric: wall_s
    of: 256MB-t1
    to: no-limit-t1
    at_most: 1.5
    target: true
  - claim: On two threads, 5-grams in 256 MB take at most 1.5 times as long as with no limit.
    kind: ratio
    metric: wall_s
    of: 256MB-t2
    to: no-limit-t2
    at_most: 1.5
    target: true
  # These two are judged once the study has the experiment full-size too.
  - claim: For 1-grams, Hadoop with native tasks takes at most 2.5 times as long as one native core.
    kind: ratio
    metric: wall_s
    of: full-size/hadoop-native-1
    to: full-size/native-1
    at_most: 2.5
    target: true
  - claim: For 3-grams, Hadoop with native tasks takes at most 2 times as long as one native core.
    kind: ratio
    metric: wall_s
    of: full-size/hadoop-native-3
    to: full-size/native-3
    at_most: 2
    target: true
