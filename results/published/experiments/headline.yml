question: >
  How much faster than stock Hadoop can the 3-grams of 1,000 books be counted: by packing the
  files alone, with the whole tuned profile, and with native tasks as well?
scale: 1

defaults: {job: ngrams, n: 3, books: 1000, engine: hadoop, cluster: managed}

configurations:
  - {name: stock, label: "stock, Python tasks", profile: stock, most_repeats: 1}
  - name: stock-packed
    label: "stock, with packed splits"
    profile: stock
    pack: true
    split_bytes: 128MiB
  - {name: tuned-python, label: "tuned, Python tasks"}
  - {name: tuned-native, label: "tuned, native tasks", engine: hadoop-native}

hypotheses:
  - claim: Tuning gives 26 times, native tasks included.
    kind: ratio
    metric: wall_s
    of: stock
    to: tuned-native
    at_least: 26
  - claim: Settings and in-mapper combining give 26 times, with Python tasks on both sides.
    kind: ratio
    metric: wall_s
    of: stock
    to: tuned-python
    at_least: 26
  - claim: Native tasks on Hadoop beat Python tasks.
    kind: ratio
    metric: wall_s
    of: tuned-python
    to: tuned-native
    at_least: 1
  - claim: Packed splits alone make stock Hadoop at least 5 times as fast.
    kind: ratio
    metric: wall_s
    of: stock
    to: stock-packed
    at_least: 5
    note: Stated after the ablation on 60 books, and before any run of packed splits on 1,000.
  - claim: Once the splits are packed, all else gives less than 26 times, native tasks included.
    kind: ratio
    metric: wall_s
    of: stock-packed
    to: tuned-native
    at_most: 26

figures:
  - name: overview-headline
    kind: side-by-side
    order: 1
    title: "Counting 3-grams: what Hadoop costs"
    beside: [ngrams/python-3, ngrams/native-3]
    labels: {"*": "Hadoop, {label}", ngrams/python-3: one Python core, ngrams/*: one native core}
  - name: tuning-speedup
    kind: ratio
    title: What tuning gives
    about: >
      The last row is not like for like. The repository georgeani/Hadoop-MapReduce-Implementation
      reports 5.5 to 9 minutes for 1- to 5-grams of 10,000 books on Dataproc (a master and four
      n1-standard-4 workers), against 3.5 hours untuned. It does not say which change gave how much.
    of: [stock-packed, tuned-python, tuned-native, tuning/bundle, tuning/without-native, tuning/tuned]
    to: {"*": stock, tuning/*: tuning/stock}
    labels:
      tuned-python: settings and in-mapper combining
      tuned-native: "settings, in-mapper combining and native tasks"
      tuning/stock: stock, in the ablation
      tuning/bundle: the published bundle, in the ablation
      tuning/without-native: all but native tasks, in the ablation
      tuning/tuned: all changes, in the ablation
    reported_speed_up: 26

findings:
  - {about: Packed splits alone against stock, of: stock-packed, to: stock}
  - {about: Tuning against stock (settings and in-mapper combining), of: tuned-python, to: stock}
  - {about: Tuning against stock (with native tasks as well), of: tuned-native, to: stock}
  - {about: Tuning and native tasks against stock with packed splits, of: tuned-native, to: stock-packed}
