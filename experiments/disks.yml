# One machine stands for several: each worker's disk is slowed, and so is the single core's.
question: >
  When does a cluster pay? Each worker brings a disk of its own, so from which size do 1, 2, 4 and 8
  workers overtake one core that reads a disk as slow as theirs?

scale: 1
defaults: {engine: hadoop-native}

configurations:
  - name: "letters-{size}-{workers}"
    job: letters
    cluster: managed
    disk: 3MB
    grid: {size: [40MB, 400MB], workers: [1, 2, 4, 8]}
  - name: "letters-{size}-core"
    job: letters
    engine: native
    disk: 3MB
    grid: {size: [40MB, 400MB]}
  - name: "3-grams-{size}-{workers}"
    job: ngrams
    n: 3
    cluster: managed
    disk: 3MB
    grid: {size: [20MB, 200MB], workers: [1, 2, 4, 8]}
  - name: "3-grams-{size}-core"
    job: ngrams
    n: 3
    engine: native
    disk: 3MB
    grid: {size: [20MB, 200MB]}
  # The same without a slow disk.
  - {name: letters-unslowed-2, job: letters, size: 400MB, cluster: managed, workers: 2}
  - {name: letters-unslowed-core, job: letters, size: 400MB, engine: native}
  - {name: 3-grams-unslowed-2, job: ngrams, n: 3, size: 200MB, cluster: managed, workers: 2}
  - {name: 3-grams-unslowed-core, job: ngrams, n: 3, size: 200MB, engine: native}
  # A slow disk hides how fast a core counts, and so does the start-up. The model needs that rate.
  - {name: letters-long-2, like: letters-unslowed-2, size: 2GB}
  - {name: 3-grams-long-2, like: 3-grams-unslowed-2, size: 430MB}

# We also expect the model to predict 4 and 8 workers from 1 and 2 within 10% in the median, and
# within 25% at worst. The figure model-errors tells.
hypotheses:
  - claim: With disks of 3 MB/s, four workers count 400 MB of letters at least 1.5 times as fast as one core.
    name: four-win
    note: A trial on 240 MB came first, and gave 2.1 times.
    kind: ratio
    metric: wall_s
    figure: crossing
    of: letters-400MB-core
    to: letters-400MB-4
    at_least: 1.5
  - claim: With such disks, four workers also beat one core at 200 MB of 3-grams.
    note: A trial on 97 MB came first, and they won.
    kind: ratio
    metric: wall_s
    figure: crossing
    of: 3-grams-200MB-core
    to: 3-grams-200MB-4
    at_least: 1
  - claim: On a tenth of that text, one core beats four workers.
    name: small-loses
    kind: ratio
    metric: wall_s
    figure: crossing
    of: [letters-40MB-4, 3-grams-20MB-4]
    to: [letters-40MB-core, 3-grams-20MB-core]
    at_least: 1
  - claim: Without the slow disk, one core beats two workers on the larger text.
    kind: ratio
    metric: wall_s
    figure: claims
    of: [letters-unslowed-2, 3-grams-unslowed-2]
    to: [letters-unslowed-core, 3-grams-unslowed-core]
    at_least: 1

figures:
  - name: crossing
    kind: fit
    order: 7
    title: Time against input, for one core and for 1 to 8 workers
    heading:
      claim: four-win
      says: >
        With slow disks, four workers count the larger text's letters in {time letters-400MB-4}, and
        one core in {time letters-400MB-core}
    about: Hadoop has native tasks, and the core is native too. All workers share two cores.
    of: ["*MB-core", "*MB-?"]
    lines: [engine, workers]
    labels: {"*-core": one core, "*-1": 1 worker, "*-2": 2 workers, "*-4": 4 workers, "*-8": 8 workers}
  - name: predicted
    on_page: false  # a prediction, for docs/scaling.md
    kind: projection
    title: Up to 16 machines with hard disks, predicted
    worker_cores: 2
    disk: 150MB
  - name: model-errors
    on_page: false
    kind: replay
    title: The model on 4 and 8 workers, from our runs on 1 and 2
  - name: model-errors-earlier
    on_page: false
    kind: replay
    earlier_study: true
    title: The model on the earlier study's three machines
    about: >
      The tests are those of Omrani, Palumbo and Ricci (2024), repository
      Etto48/CloudComputingProject, one run each. The model was given test 10, and tests 5 and 6 for
      the cost of a record with only a combiner and with no combining.
  - {name: disks-claims, kind: hypotheses, title: The claims against their bounds, on_page: false}

headline:
  - about: When it pays
    claim: four-win
    says: >
      When disks are the limit: for the letters of {input letters-400MB-4}, four workers that share
      {cores letters-400MB-4} take {time letters-400MB-4}, and the same Rust code on one core and one
      such disk takes {time letters-400MB-core}.

findings:
  - >
    For the 3-grams of {input 3-grams-200MB-4}, four workers take {time 3-grams-200MB-4}, against
    {time 3-grams-200MB-core} for one native core: {change 3-grams-200MB-4 3-grams-200MB-core}.
  - claim: small-loses
    says: >
      Small inputs do not repay Hadoop's start. For the letters of
      {value letters-40MB-4 input_bytes}, four workers take {time letters-40MB-4}, and one core
      {time letters-40MB-core}.
  - >
    Without the slow disk, one core counts the larger text's letters in
    {time letters-unslowed-core}, and two workers in {time letters-unslowed-2}.

terms:
  worker: One machine of a cluster, with its own disk. Here all of them share one real machine.
