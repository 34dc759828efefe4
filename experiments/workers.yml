# Each worker has one core at every point. A machine runs the points that it holds.
question: >
  How much faster do more workers count 3-grams, and does the model predict it from fewer?

default_scale: 0.01
defaults: {job: ngrams, n: 3}

configurations:
  - name: "{workers}x{books}"
    engine: hadoop-native
    cluster: managed
    worker_cores: 1
    grid:
      workers: [1, 2, 3, 4, 6, 8, 10, 12, 14, 16, 20, 24, 32]
      books: [500, 1000]
  - {name: native, engine: native, books: 1000}

# We also expect the model to miss no run by more than 20%. The figure replay-errors tells.
hypotheses:
  - claim: A second worker makes the job at least 1.4 times as fast.
    name: second-worker
    kind: ratio
    metric: wall_s
    figure: time-against-workers
    of: 1x1000
    to: 2x1000
    at_least: 1.4
  - claim: It does not make it twice as fast, since the start-up stays.
    kind: ratio
    metric: wall_s
    figure: time-against-workers
    of: [1x500, 1x1000]
    to: [2x500, 2x1000]
    at_most: 2
  - claim: One native core beats two workers.
    kind: ratio
    metric: wall_s
    figure: claims
    of: 2x1000
    to: native
    at_least: 1

figures:
  - name: time-against-workers
    kind: against
    order: 3
    title: "Counting 3-grams: time against workers of one core"
    heading:
      claim: second-worker
      says: >
        A second worker, with its own reducer, cuts the time from {time 1x1000} to {time 2x1000}
    of: "*x*"
    against: workers
    lines: [books]
  - name: replay-errors
    on_page: false  # a prediction, for docs/scaling.md
    title: The error of the model, on workers with a core each
    kind: replay
  - name: earlier-cluster-ngrams
    on_page: false  # a prediction, for docs/scaling.md
    title: Our n-gram jobs, predicted for the earlier cluster
    kind: elsewhere
    about: >
      Repository georgeani/Hadoop-MapReduce-Implementation: Java tasks on Dataproc, 10,000 books.
      It gives 5.5 to 9 minutes for 1- to 5-grams; we take those as the times of the two ends. The
      size, 4.38 GB, is that of 10,000 of our books, and the disks and the network are our guess.
    of: "ngrams/[15]"
    labels: {"*/*": "{name}-grams: {engine}"}
    workers: 4
    worker_cores: 4
    network: 1GB
    reported_by: The study on Dataproc
    reported:
      ngrams/1: [330, 4.38GB]
      ngrams/5: [540, 4.38GB]
  - {name: workers-claims, kind: hypotheses, title: The claims against their bounds, on_page: false}

findings:
  - >
    For {input 1x1000}, two workers take {time 2x1000}, against {time 1x1000} for one:
    {change 2x1000 1x1000}.
  - >
    Two workers take {time 2x1000}, against {time native} for one native core without Hadoop:
    {change 2x1000 native}.
