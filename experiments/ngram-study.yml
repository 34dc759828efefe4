question: >
  Does an earlier study's bundle of settings make n-grams 26 times as fast? The tasks are in Java, as
  in that study. To save time, stock Hadoop is extrapolated from fewer books.
scale: 1

defaults: {job: ngrams, n: 3, books: 1000, engine: hadoop-java, cluster: managed, profile: stock}

configurations:
  - {name: stock-30, books: 30}
  - {name: stock-100, books: 100, most_repeats: 1}
  - {name: stock-200, books: 200, most_repeats: 1}
  - {name: packed, label: packed splits alone, pack: true, split_bytes: 128MiB, most_repeats: 2}
  # As published in georgeani/Hadoop-MapReduce-Implementation, less the keys that nothing reads.
  - name: bundle
    like: packed
    label: the published bundle
    most_repeats: 1
    combiner: true
    partition: letter
    mapreduce.map.output.compress: true
    mapreduce.map.output.compress.codec: org.apache.hadoop.io.compress.SnappyCodec
    mapreduce.job.reduce.slowstart.completedmaps: 0.15
    mapreduce.map.combine.minspills: 6
    mapreduce.task.io.sort.mb: 512
  - {name: bundle-1, like: bundle, label: 1-grams, n: 1, most_repeats: 2}
  - {name: bundle-5, like: bundle, label: 5-grams, n: 5}

estimates:
  - {name: stock, label: stock Hadoop, of: stock-*, at: packed}

# The claims are that repository's, which counted 10,000 books on four workers of 4 cores.
hypotheses:
  - claim: The bundle of settings makes 3-grams 26 times as fast as stock Hadoop.
    kind: ratio
    metric: wall_s
    figure: tuning-speedup
    of: stock
    to: bundle
    at_least: 26
  - claim: Packing the files gives most of that gain, at least 5.1 times.
    note: 5.1 times 5.1 is 26. With Python tasks, packing had given 12 times.
    kind: ratio
    metric: wall_s
    figure: tuning-speedup
    of: stock
    to: packed
    at_least: 5.1
  # It went from 5.5 to 9 minutes, which is 1.6 times.
  - claim: 5-grams take under twice the time of 1-grams.
    note: With Python tasks and with native ones, they had taken more.
    kind: ratio
    metric: wall_s
    figure: against-n
    of: bundle-5
    to: bundle-1
    at_most: 2

figures:
  - name: tuning-speedup
    kind: ratio
    order: 2
    title: What packing and the published bundle give a Java job
    about: >
      Stock is extrapolated from 30, 100 and 200 books. The last row is not like for like:
      georgeani/Hadoop-MapReduce-Implementation reports it for 10,000 books on Dataproc.
    of: [packed, bundle]
    to: stock
    reported_speed_up: 26
  - name: ngram-study-against-n
    kind: against
    title: The published bundle, from 1-grams to 5-grams
    of: bundle*
    against: n
    lines: [engine]
    metrics: [wall_s, shuffle_bytes]
  - {kind: timeline, of: [stock-30, packed, bundle]}

headline:
  - about: What matters
    says: >
      On {cores packed}, stock Hadoop with Java tasks would need {time stock} for the 3-grams of 1,000
      books (extrapolated from up to 200); packing many books into each task takes that to
      {time packed}, and an earlier study's whole bundle of settings, packing included, to
      {time bundle} in a single run.

findings:
  - >
    Stock Hadoop starts a task for each book, and takes {time stock-30} for 30 books and
    {time stock-200} for 200. At that rate, 1,000 books would take {time stock}. With more cores it
    would start more tasks at once, so packing would gain less.
  - >
    Stock Hadoop also starts a second copy of a task that seems slow, and kills the one that loses.
    The timeline shows those as killed.
  - "The whole bundle, against packed splits alone: {change bundle packed}."
  - about: The n-gram study
    reported: >
      georgeani/Hadoop-MapReduce-Implementation: 10,000 books and Java tasks, on four machines of 4
      cores
    says: 1,000 books and Java tasks, on one machine with {cores packed}
  - about: Stock, over its bundle of settings
    reported: 26×
    says: "{ratio stock bundle}"
  - about: 5-grams, over 1-grams
    reported: 1.6×
    says: "{ratio bundle-5 bundle-1}"

terms:
  stock: Hadoop with its default settings.
  packed splits: One map task reads many small files. Stock Hadoop starts a task for each file.
  the bundle: >
    The settings that the earlier n-gram study advises: packed splits, a combiner, a reducer for each
    first letter, and four keys of Hadoop's.
