question: On 10,000 books, do native tasks in Hadoop meet their targets for speed?
default_scale: 1
needs: about 50 GB of free disk

defaults: {job: ngrams, books: 10000, synthetic: true}

configurations:
  - name: "hadoop-native-{n}"
    engine: hadoop-native
    cluster: managed
    grid: {n: [1, 3]}
  - name: "native-{n}"
    engine: native
    grid: {n: [1, 3]}

hypotheses:
  - claim: For 1-grams, Hadoop with native tasks takes at most 2.5 times as long as one native core.
    kind: ratio
    metric: wall_s
    of: hadoop-native-1
    to: native-1
    at_most: 2.5
    target: true
  - claim: For 3-grams, Hadoop with native tasks takes at most 2 times as long as one native core.
    kind: ratio
    metric: wall_s
    of: hadoop-native-3
    to: native-3
    at_most: 2
    target: true
