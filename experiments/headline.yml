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
    figure: overview-headline
    of: stock
    to: tuned-native
    at_least: 26
    note: An earlier study of n-grams reports 26 times, from 3.5 hours untuned to 5.5 to 9 minutes.
  - claim: Settings and in-mapper combining give 26 times, with Python tasks on both sides.
    kind: ratio
    metric: wall_s
    figure: overview-headline
    of: stock
    to: tuned-python
    at_least: 26
  - claim: Native tasks on Hadoop beat Python tasks.
    kind: ratio
    metric: wall_s
    figure: overview-headline
    of: tuned-python
    to: tuned-native
    at_least: 1
  - claim: Packed splits alone make stock Hadoop at least 5 times as fast.
    kind: ratio
    metric: wall_s
    figure: overview-headline
    of: stock
    to: stock-packed
    at_least: 5
    note: Stated after the ablation on 60 books, and before any run of packed splits on 1,000.
  - claim: Once the splits are packed, all else gives less than 26 times, native tasks included.
    kind: ratio
    metric: wall_s
    figure: overview-headline
    of: stock-packed
    to: tuned-native
    at_most: 26

figures:
  - name: overview-headline
    kind: side-by-side
    order: 1
    title: "Counting 3-grams: what Hadoop costs"
    heading: >
      Counting 3-grams takes {time stock} on stock Hadoop, {time tuned-native} when tuned with
      native tasks, and {time ngrams/native-3} on one native core
    beside: [ngrams/python-3, ngrams/native-3]
    labels: {"*": "Hadoop, {label}", ngrams/python-3: one Python core, ngrams/*: one native core}
  - name: tuning-speedup
    kind: ratio
    title: What tuning gives
    heading: >
      Packed splits alone take the job from {time stock} to {time stock-packed}
    about: >
      The last row is not like for like. The repository georgeani/Hadoop-MapReduce-Implementation
      reports 5.5 to 9 minutes for 1- to 5-grams of 10,000 books on Dataproc (a master and four
      n1-standard-4 workers), against 3.5 hours untuned. It does not say which change gave how much.
    of: [stock-packed, tuned-python, tuned-native]
    to: stock
    labels:
      tuned-python: settings and in-mapper combining
      tuned-native: "settings, in-mapper combining and native tasks"
    reported_speed_up: 26

headline:
  - about: What Hadoop costs
    says: >
      For the 3-grams of {input stock}, tuned Hadoop with native tasks takes {time tuned-native},
      against {time ngrams/native-3} for one native core: {change tuned-native ngrams/native-3}.
      With Python tasks it takes {time tuned-python}, against {time ngrams/python-3} for one Python
      core: {change tuned-python ngrams/python-3}.
  - about: Which settings matter
    says: >
      With Python tasks, stock Hadoop takes {time stock} for the 3-grams. With packed splits alone
      it takes {time stock-packed}, and fully tuned {time tuned-python}.

findings:
  - >
    With Python tasks, tuned Hadoop takes {time tuned-python}, against {time stock} for stock:
    {change tuned-python stock}.
  - >
    With native tasks in the place of Python ones, and the settings that suit them, the tuned job
    takes {time tuned-native}: {change tuned-native tuned-python}.
  - >
    Tuned with native tasks, against stock with packed splits: {change tuned-native stock-packed}.

terms:
  stock: Hadoop with its default settings.
  tuned: Hadoop with our settings, and mappers that add up their counts before they write them.
  packed splits: One map task reads many small files. Stock Hadoop starts a task for each file.
  tasks: The mappers and reducers that Hadoop starts. We wrote them in Python, in Java and in Rust.
  native: Written in Rust and compiled, either as a program of its own or as Hadoop's tasks.
