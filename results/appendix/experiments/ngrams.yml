question: >
  How do time and shuffled bytes grow from 1-grams to 5-grams, on Hadoop and on one core?
notebook: ngrams

default_scale: 0.01
defaults: {job: ngrams, books: 1000}

configurations:
  - name: "{n}"
    engine: hadoop
    grid: {n: [1, 2, 3, 4, 5]}
  - name: "{engine}-{n}"
    grid: {engine: [hadoop-native, python, native], n: [1, 2, 3, 4, 5]}

hypotheses:
  - claim: Hadoop's time grows from n = 1 to n = 5.
    kind: monotonic
    metric: wall_s
    figure: ngrams-against-n
    of: &hadoop ["1", "2", "3", "4", "5"]
  # The report that says "mildly" went from 5.5 to 9 minutes, which is 1.6 times.
  - claim: That growth is mild, at most 2 times.
    kind: ratio
    metric: wall_s
    figure: ngrams-against-n
    of: "5"
    to: "1"
    at_most: 2
  - claim: The shuffled bytes grow with n.
    kind: monotonic
    metric: shuffle_bytes
    figure: ngrams-against-n
    of: *hadoop
  - claim: Native tasks on Hadoop beat Python tasks at counting n-grams.
    kind: ratio
    metric: wall_s
    figure: ngrams-against-n
    of: [hadoop-native-1, hadoop-native-2, hadoop-native-3, hadoop-native-4, hadoop-native-5]
    to: *hadoop
    at_most: 1
  - claim: Hadoop beats one Python core at counting n-grams.
    kind: ratio
    metric: wall_s
    figure: ngrams-against-n
    of: *hadoop
    to: [python-1, python-2, python-3, python-4, python-5]
    at_most: 1
  - claim: One native core beats Hadoop at counting n-grams.
    kind: ratio
    metric: wall_s
    figure: ngrams-against-n
    of: *hadoop
    to: [native-1, native-2, native-3, native-4, native-5]
    at_least: 1

figures:
  - name: ngrams-against-n
    kind: against
    order: 6
    title: "Counting n-grams: time and shuffle against n"
    heading: >
      On Hadoop with Python tasks, 1-grams take {time 1} and 5-grams {time 5}
    about: Shuffled bytes are after compression; one core shuffles nothing.
    against: n
    metrics: [wall_s, shuffle_bytes]
    log: [wall_s]
  - {kind: timeline, of: "3"}

findings:
  - >
    On Hadoop with Python tasks, 5-grams take {time 5}, against {time 1} for 1-grams: {change 5 1}.
  - >
    For 3-grams, native tasks take {time hadoop-native-3}, against {time 3} for Python tasks:
    {change hadoop-native-3 3}.
  - >
    For 3-grams, Hadoop with native tasks takes {time hadoop-native-3}, against {time native-3} for
    one native core: {change hadoop-native-3 native-3}.

terms:
  tasks: The mappers and reducers that Hadoop starts. We wrote them in Python, in Java and in Rust.
  native: Written in Rust and compiled, either as a program of its own or as Hadoop's tasks.
