# The lesson of notebooks/crossing.ipynb: a small part of `disks`, and a lost worker.
question: >
  From which size do four workers beat one core, if every disk reads 3 MB a second? And is the
  answer the same when a worker is lost?

notebook: crossing
scale: 1
defaults: {job: letters, disk: 3MB}

configurations:
  - {name: core-small, engine: native, size: 24MB}
  - {name: core-large, engine: native, size: 240MB}
  - {name: four-small, engine: hadoop-native, size: 24MB, cluster: managed, workers: 4}
  - {name: four-large, like: four-small, size: 240MB}
  - {name: one-lost, like: four-large, copies: 2, lose_worker: true}

hypotheses:
  - claim: On the small text, one core beats four workers.
    kind: ratio
    metric: wall_s
    figure: lines
    of: core-small
    to: four-small
    at_most: 1
  - claim: On the large text, four workers beat one core.
    kind: ratio
    metric: wall_s
    figure: lines
    of: four-large
    to: core-large
    at_most: 1
  - claim: Losing a worker does not change the answer.
    kind: equal
    metric: answer
    figure: claims
    of: [four-large, one-lost]

figures:
  - name: lines
    kind: fit
    title: One core against four workers, each with a slow disk
    of: [core-*, four-*]
    labels: {core-*: one core, four-*: four workers}
  - {kind: timeline, of: [four-large, one-lost]}
  - {name: crossing-claims, kind: hypotheses, title: The claims against their bounds, on_page: false}

findings:
  - >
    For {input four-large}, four workers take {time four-large}, and one core {time core-large}.
  - >
    For {input four-small}, four workers take {time four-small}, and one core
    {time core-small}.
  - With the same slow disks and a worker lost, the larger text takes {time one-lost}.
