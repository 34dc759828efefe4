question: >
  Does one core still win on 10,000 books? The books are generated, since we have only 1,000 real
  ones. Generated text has no phrases, so more of its 3-grams are distinct.
scale: 1
needs: about 50 GB of free disk

# The size of the study in georgeani/Hadoop-MapReduce-Implementation.
defaults: {job: ngrams, books: 10000, synthetic: true}

configurations:
  - name: "hadoop-native-{n}"
    label: "{n}-grams, native tasks"
    engine: hadoop-native
    cluster: managed
    grid: {n: [1, 3]}
  - {name: "native-{n}", label: "{n}-grams, one native core", engine: native, grid: {n: [1, 3]}}
  # These two count only 1-grams, to keep the experiment under an hour.
  - name: hadoop-java-1
    label: 1-grams, Java tasks
    engine: hadoop-java
    n: 1
    cluster: managed
    most_repeats: 1
  - {name: hadoop-1, like: hadoop-java-1, label: "1-grams, Python tasks", engine: hadoop}

hypotheses:
  - claim: On 10,000 books, one native core beats any tasks at 1-grams, and native tasks at 3-grams.
    note: It had beaten native tasks in earlier runs of ours.
    kind: ratio
    metric: wall_s
    figure: against-n
    of: [hadoop-native-1, hadoop-java-1, hadoop-1, hadoop-native-3]
    to: [native-1, native-1, native-1, native-3]
    at_least: 1

figures:
  - name: full-size-against-n
    kind: side-by-side
    order: 1
    title: Counting the n-grams of 10,000 generated books
    of: [hadoop-java-1, hadoop-1, "*-1", "*-3"]

findings:
  - >
    For the 3-grams of {input native-3}, Hadoop with native tasks takes {time hadoop-native-3},
    against {time native-3} for one native core: {change hadoop-native-3 native-3}.
