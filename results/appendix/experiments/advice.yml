question: >
  Does following the advice of `grambench explain` make a run faster? Each pair is a run that draws
  one kind of advice, and the same run with the options that it names. Some pairs are in `tuning`.
scale: 1

defaults: {job: ngrams, n: 3, books: 60, engine: hadoop, cluster: embedded}

configurations:
  - {name: no-combining, n: 1, combiner: false, in_mapper_combiner: false}
  - {name: no-combining-followed, like: no-combining, combiner: true, in_mapper_combiner: true}

  # A small buffer does to 60 books what the usual one does to a far larger split.
  - {name: combiner-spills, combiner: true, settings: {mapreduce.task.io.sort.mb: 1}}
  - {name: combiner-spills-followed, combiner: true, settings: {mapreduce.task.io.sort.mb: 57}}

  - {name: one-book, books: 1, cluster: managed}
  - {name: one-book-embedded, books: 1}
  - {name: one-book-native, books: 1, engine: native, cluster: null}

  # Two runs that look unhealthy, each with the usual remedy. Earlier rules advised it.
  - {name: spills, settings: {mapreduce.task.io.sort.mb: 1}}
  - {name: spills-followed, settings: {mapreduce.task.io.sort.mb: 100}}
  - {name: one-reducer, n: 5, cluster: managed, reducers: 1}
  - {name: one-reducer-followed, like: one-reducer, reducers: 2}

  # New cases, which no rule was fitted to. Each second run has the options that its rule names.
  - {name: java-small-files, engine: hadoop-java, n: 2, books: 200, pack: false}
  - {name: java-small-files-followed, like: java-small-files, pack: true, split_bytes: 40MiB}
  - {name: java-no-combining, engine: hadoop-java, n: 1, books: 150, combiner: false}
  - name: java-no-combining-followed
    like: java-no-combining
    combiner: true
    in_mapper_combiner: true
  - {name: java-combiner-only, engine: hadoop-java, n: 1, books: 100}
  - {name: java-combiner-only-followed, like: java-combiner-only, in_mapper_combiner: true}
  - {name: java-by-letter, engine: hadoop-java, n: 4, books: 30, cluster: managed, partition: letter}
  - {name: java-by-letter-followed, like: java-by-letter, partition: sampled, reducers: 2}
  - {name: java-one-reducer, engine: hadoop-java, n: 5, books: 120, cluster: managed, reducers: 1}
  - {name: java-one-reducer-followed, like: java-one-reducer, reducers: 2}
  - {name: pairs-spill, n: 2, books: 90, combiner: true, settings: {mapreduce.task.io.sort.mb: 2}}
  - {name: pairs-spill-followed, like: pairs-spill, settings: {mapreduce.task.io.sort.mb: 33}}
  - {name: letters-small-files, job: letters, n: null, books: 200, pack: false}
  - {name: letters-small-files-followed, like: letters-small-files, pack: true}

hypotheses:
  - &helps
    claim: Following the advice on a missing combiner helps.
    kind: ratio
    metric: wall_s
    figure: advice-trials
    of: no-combining-followed
    to: no-combining
    at_most: 1
  - <<: *helps
    claim: Following the advice on tiny splits helps.
    of: [tuning/step-pack, tuning/tuned]
    to: [tuning/stock, tuning/without-pack]
    note: No independent test, since the rule was changed after it had missed tuning/stock.
  - <<: *helps
    claim: Following the advice on repeated spills helps.
    of: combiner-spills-followed
    to: combiner-spills
    note: No independent test, since this case was chosen after the first rule had failed.
  - <<: *helps
    claim: Following the advice on combining in the mapper helps.
    of: tuning/tuned
    to: tuning/without-in-mapper
  - <<: *helps
    claim: Following the advice on skewed reducers helps.
    of: tuning/try-reducers-2
    to: tuning/partition-letter
  - <<: *helps
    claim: Following the advice on start-up helps, from YARN and then from the embedded runner.
    of: [one-book-embedded, one-book-native]
    to: [one-book, one-book-embedded]

  - <<: *helps
    claim: Following the first rule on repeated spills helps, also without a combiner.
    of: spills-followed
    to: spills
    withdrawn: true
    note: >
      It failed on one run of each: the rule promised to save 2 s, and the time went from 13.5 s to
      14.8 s. Today's rule gives this run no advice.
  - <<: *helps
    claim: Following the first rule on a single reducer helps, with Streaming on two cores.
    of: one-reducer-followed
    to: one-reducer
    withdrawn: true
    note: >
      It failed on one run of each: the time went only from 23.2 s to 22.8 s. Today's rule gives this
      run no advice on two cores.

  - <<: *helps
    claim: On new cases, with Java and Python tasks, the advice on tiny splits helps.
    of: [java-small-files-followed, letters-small-files-followed]
    to: [java-small-files, letters-small-files]
  - <<: *helps
    claim: With Java tasks, the advice on a missing combiner helps.
    of: java-no-combining-followed
    to: java-no-combining
  - <<: *helps
    claim: With Java tasks, the advice on combining in the mapper helps.
    of: java-combiner-only-followed
    to: java-combiner-only
  - <<: *helps
    claim: With Java tasks, the advice on skewed reducers helps.
    of: java-by-letter-followed
    to: java-by-letter
  - <<: *helps
    claim: With Java tasks, the advice on a single reducer helps.
    of: java-one-reducer-followed
    to: java-one-reducer
  - <<: *helps
    claim: On a new case, the changed rule on repeated spills helps.
    of: pairs-spill-followed
    to: pairs-spill

figures:
  - {name: advice-trials, kind: hypotheses, title: "The time after following the advice, over the time before"}
  - {name: overview-advice, kind: side-by-side, on_page: false}

findings:
  - {kind: advice, about: Following the advice of grambench explain}
