# A profile is a list of rules. Each rule whose `when` holds adds its `options` and `settings`,
# later rules win, and the user's own options and -D keys win over all of them.
# `when` knows job, n, engine and cluster (a name, or a list), on_yarn, input_below, input_from,
# slow_disks, and not_given: options that the user must have left to the profile.
# `task_for_each` gives so much input a map and a reducer, up to one of each for every core.
# `map_for_each` does the same for maps alone. Its second size is the most that a map reads, beyond
# which a failed task costs more than a start saves.
# A setting of CORES is the number of the cluster's cores. An option of null is taken back.

stock:
  - options: {pack: false, combiner: false, in_mapper_combiner: false, reducers: 1}

tuned:
  - options:
      pack: true
      split_bytes: 134217728
      combiner: true
      in_mapper_combiner: true
      reducers: 1
    settings:
      mapreduce.map.output.compress: true
      mapreduce.map.output.compress.codec: org.apache.hadoop.io.compress.SnappyCodec
      # The client otherwise looks for the job's end only once a second.
      mapreduce.client.progressmonitor.pollinterval: 100

  # Streaming's cost is per record, so its mappers get many lines in each. That takes a JDK.
  - when: {engine: [hadoop, hadoop-native]}
    options: {blocks: true}

  - when: {on_yarn: true}
    settings:
      # The application master otherwise asks for containers only once a second.
      yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms: 100
      # Room for a line of 128 MiB in the heap, and for the in-mapper table beside it.
      mapreduce.map.memory.mb: 2048
      mapreduce.reduce.memory.mb: 2048
      mapreduce.job.heap.memory-mb.ratio: 0.6

  # Starting a JVM costs more than a small task does. These keys would replace a site's own
  # options on other clusters, which also lack our archive of Hadoop's classes.
  - when: {cluster: managed}
    settings:
      yarn.app.mapreduce.am.admin-command-opts: &brief >-
        ${grambench.class-sharing} -XX:+UseSerialGC -XX:NewRatio=4 -XX:+UseTransparentHugePages
        -XX:TieredStopAtLevel=1
      mapreduce.admin.map.child.java.opts: &lasting >-
        ${grambench.class-sharing} -XX:+UseSerialGC -XX:NewRatio=4 -XX:+UseTransparentHugePages
      mapreduce.admin.reduce.child.java.opts: *lasting

  # HDFS's client otherwise sleeps for 400 ms whenever a file is not ready to be closed. Each
  # wait is twice the one before, so more tries make up the same patience.
  - when: {cluster: managed}
    settings:
      dfs.client.block.write.locateFollowingBlock.initial.delay.ms: 10
      dfs.client.block.write.locateFollowingBlock.retries: 11

  # On one machine, a second attempt at a slow task only takes cores from the first.
  - when: {cluster: managed}
    settings: {mapreduce.map.speculative: false, mapreduce.reduce.speculative: false}

  - when: {cluster: managed, input_below: 64MB}
    settings:
      mapreduce.admin.map.child.java.opts: *brief
      mapreduce.admin.reduce.child.java.opts: *brief

  # A mapper's table leaves a combiner nothing to add up. Without a combiner, the native reducer
  # can also hand Hadoop many rows in one record.
  - when: {job: ngrams}
    options: {combiner: false}

  # Java tasks count n-grams as the textbooks do: a record for each occurrence, and a combiner.
  - when: {job: ngrams, engine: hadoop-java}
    options: {combiner: true, in_mapper_combiner: false}

  - when: {job: ngrams, engine: hadoop}
    task_for_each: 4MB
  - when: {job: ngrams, engine: hadoop-java}
    task_for_each: 4MB
  - when: {job: ngrams, engine: hadoop-native}
    task_for_each: 32MB

  # A small job is done sooner inside its master's own JVM, which must have room for a task.
  - when: {job: ngrams, on_yarn: true, engine: hadoop, input_below: 8MB}
    settings: &uber
      mapreduce.job.ubertask.enable: true
      yarn.app.mapreduce.am.resource.mb: 2048
  - when: {job: ngrams, on_yarn: true, engine: hadoop-java, input_below: 8MB}
    settings: *uber
  - when: {job: ngrams, on_yarn: true, engine: hadoop-native, input_below: 32MB}
    settings: *uber

  # Hadoop grants uber mode to a job with one reducer and at most a block of input, so the second
  # letter job has it. Whoever chooses the splits gets a container for each, in both jobs.
  - when:
      job: letters
      engine: &ours [hadoop, hadoop-java, hadoop-native]
      on_yarn: true
      not_given: [split_bytes]
    settings: *uber

  # Counting letters takes less time than starting a map. Only here do we know the cores.
  - when: {job: letters, engine: *ours, cluster: [embedded, managed], input_from: 128MB}
    map_for_each: [64MB, 2GiB]

  # With blocks on both sides of a native task, its JVM only copies bytes: some thousand records,
  # and hundreds of megabytes. These keys copy them less often, in larger pieces.
  - when: &copying
      job: ngrams
      engine: hadoop-native
      cluster: managed
      input_from: 32MB
      not_given: [blocks, in_mapper_combiner, combiner]
    settings:
      mapreduce.admin.map.child.java.opts: *brief
      mapreduce.admin.reduce.child.java.opts: *brief
      mapreduce.task.io.sort.mb: 400  # one spill, and so no merge
      mapreduce.map.output.compress: false  # the shuffle crosses no network
      mapreduce.reduce.input.buffer.percent: 0.5  # what was fetched stays in memory
      io.file.buffer.size: 131072
      dfs.client-write-packet-size: 1048576

  # With work for several waves, each core gets one long map at a time, and no reducer takes a core
  # before they are done. The shuffle then crosses the disk twice: out of a map, and into a reducer.
  - when: {<<: *copying, input_from: 1GB}
    map_for_each: [64MB, 512MiB]  # which fits the mapper's table
    settings:
      mapreduce.job.running.map.limit: CORES
      mapreduce.job.reduce.slowstart.completedmaps: 1
      mapreduce.map.sort.spill.percent: 0.99
      mapreduce.reduce.shuffle.memory.limit.percent: 0.05  # a large part goes straight to disk
      mapreduce.task.io.sort.factor: 100  # and all are merged at once

  # A table of single words hardly grows with the text.
  - when: {<<: *copying, input_from: 1GB, n: 1}
    options: {reducers: 1}
    map_for_each: [64MB, 4GiB]

  # Workers with slow disks share the cores and the memory, and their tasks mostly wait.
  - when: {cluster: managed, slow_disks: true}
    settings:
      yarn.app.mapreduce.am.resource.mb: 768
      mapreduce.map.memory.mb: 768
      mapreduce.reduce.memory.mb: 768
      mapreduce.task.io.sort.mb: 200
      mapreduce.job.running.map.limit: 0
      mapreduce.job.ubertask.maxbytes: 100000  # in one JVM, the disks would be read in turn
      mapreduce.job.reduce.slowstart.completedmaps: 1
      mapreduce.admin.map.child.java.opts: *brief
      mapreduce.admin.reduce.child.java.opts: *brief

  # Each worker gets one map, for all that lies on its own disk. Two maps would only share that disk.
  - when: {cluster: managed, slow_disks: true, not_given: [split_bytes]}
    options: {split_bytes: null}
    settings:
      mapreduce.input.fileinputformat.split.maxsize: 1099511627776
      mapreduce.input.fileinputformat.split.minsize.per.node: 1
