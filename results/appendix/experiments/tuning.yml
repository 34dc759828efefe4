question: >
  Which of the changes between stock Hadoop and our tuned profile make 3-grams faster, by how much,
  and which do nothing?
notebook: tuning
scale: 1

defaults: {job: ngrams, n: 3, books: 60, engine: hadoop, cluster: managed}

configurations:
  # From stock to tuned, one change at a time: first the flow of data, then the costs of starting.
  - {name: stock, label: stock, profile: stock}
  - {name: step-pack, like: stock, label: packed splits, pack: true, split_bytes: 128MiB}
  - {name: step-combiner, like: step-pack, label: combiner, combiner: true}
  - {name: step-in-mapper, like: step-combiner, label: in-mapper combining, in_mapper_combiner: true}
  - {name: step-no-combiner, like: step-in-mapper, label: combiner off again, combiner: false}
  - name: step-snappy
    like: step-no-combiner
    label: Snappy map output
    settings:
      mapreduce.map.output.compress: true
      mapreduce.map.output.compress.codec: org.apache.hadoop.io.compress.SnappyCodec
  - {name: step-native, like: step-snappy, label: native tasks, engine: hadoop-native}
  - {name: step-blocks, like: step-native, label: blocks of lines, blocks: true}
  - name: step-polling
    like: step-blocks
    label: quicker polling
    settings:
      mapreduce.client.progressmonitor.pollinterval: 100
      yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms: 100
      dfs.client.block.write.locateFollowingBlock.initial.delay.ms: 10
      dfs.client.block.write.locateFollowingBlock.retries: 11
  - name: step-containers
    like: step-polling
    label: 2 GB containers
    settings:
      mapreduce.map.memory.mb: 2048
      mapreduce.reduce.memory.mb: 2048
      mapreduce.job.heap.memory-mb.ratio: 0.6
  - name: step-jvm
    like: step-containers
    label: quicker JVM start
    settings:
      yarn.app.mapreduce.am.admin-command-opts: &brief >-
        ${grambench.class-sharing} -XX:+UseSerialGC -XX:NewRatio=4 -XX:+UseTransparentHugePages
        -XX:TieredStopAtLevel=1
      mapreduce.admin.map.child.java.opts: *brief
      mapreduce.admin.reduce.child.java.opts: *brief
  - name: step-speculation
    like: step-jvm
    label: no speculation
    settings: {mapreduce.map.speculative: false, mapreduce.reduce.speculative: false}
  - {name: tuned, label: uber mode, engine: hadoop-native}

  # The tuned profile with one change left out.
  - {name: without-pack, like: tuned, label: without packed splits, pack: false}
  - name: without-in-mapper
    like: tuned
    label: without in-mapper combining
    in_mapper_combiner: false
  - name: without-snappy
    like: tuned
    label: without Snappy map output
    settings: {mapreduce.map.output.compress: false}
  - {name: without-blocks, like: tuned, label: without blocks of lines, blocks: false}
  - name: without-polling
    like: tuned
    label: without quicker polling
    settings:
      mapreduce.client.progressmonitor.pollinterval: 1000
      yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms: 1000
      dfs.client.block.write.locateFollowingBlock.initial.delay.ms: 400
      dfs.client.block.write.locateFollowingBlock.retries: 5
  - name: without-containers
    like: tuned
    label: without 2 GB containers
    settings:
      mapreduce.map.memory.mb: 1024
      mapreduce.reduce.memory.mb: 1024
      mapreduce.job.heap.memory-mb.ratio: 0.8
  - name: without-jvm
    like: tuned
    label: without quicker JVM start
    settings:
      yarn.app.mapreduce.am.admin-command-opts: &plain -Djava.net.preferIPv4Stack=true
      mapreduce.admin.map.child.java.opts: *plain
      mapreduce.admin.reduce.child.java.opts: *plain
  - name: without-speculation
    like: tuned
    label: with speculation
    settings: {mapreduce.map.speculative: true, mapreduce.reduce.speculative: true}
  - name: without-uber
    like: tuned
    label: without uber mode
    settings: {mapreduce.job.ubertask.enable: false}
  - {name: without-native, label: without native tasks}

  # Other values. Each is set against the configuration that it is like.
  - {name: try-combiner, like: tuned, label: a combiner, combiner: true}
  - name: try-combine-threshold
    like: try-combiner
    label: combine again from 6 spills
    settings: {mapreduce.map.combine.minspills: 6}
  - {name: try-reducers-2, like: tuned, label: "2 reducers, so no uber mode", reducers: 2}
  - {name: try-split-4MiB, like: without-uber, label: splits of 4 MiB, split_bytes: 4MiB}
  - name: try-slow-start
    like: try-split-4MiB
    label: reducers start at 15% of the maps
    settings: {mapreduce.job.reduce.slowstart.completedmaps: 0.15}
  - name: try-jvm-reuse
    like: try-split-4MiB
    label: JVM reuse
    settings: {mapreduce.job.jvm.numtasks: -1}
  # Python tasks hand Hadoop a record for each gram, so its buffers matter most to them.
  - name: try-sort-100
    like: without-native
    label: one map in uber mode, sort buffer of 100 MB
    split_bytes: 128MiB
    reducers: 1
    settings:
      mapreduce.job.ubertask.enable: true
      # In uber mode the buffer lies in the master's heap, which must hold the largest below.
      yarn.app.mapreduce.am.resource.mb: 4096
      yarn.app.mapreduce.am.command-opts: -Xmx3000m
  - name: try-sort-512
    like: try-sort-100
    label: sort buffer of 512 MB
    settings: {mapreduce.task.io.sort.mb: 512}
  - name: try-sort-2042
    like: try-sort-100
    label: sort buffer of 2,042 MB
    settings: {mapreduce.task.io.sort.mb: 2042}

  # Global order, two ways.
  - {name: partition-sampled, like: tuned, label: "sampled, 8 reducers", reducers: 8}
  - {name: partition-letter, like: tuned, label: one reducer a first letter, partition: letter}

  # As published in georgeani/Hadoop-MapReduce-Implementation, with the keys that nothing reads.
  - name: bundle
    like: step-combiner
    label: the published bundle
    partition: letter
    settings:
      mapreduce.map.output.compress: true
      mapreduce.map.output.compress.codec: org.apache.hadoop.io.compress.SnappyCodec
      mapred.map.output.compress.codec: org.apache.hadoop.io.compress.SnappyCodec
      mapreduce.job.reduce.slowstart.completedmaps: 0.15
      mapred.job.reduce.slowstart.completedmaps: 0.15
      mapreduce.map.combine.minspills: 6
      mapreduce.task.io.sort.mb: 512
      mapreduce.input.fileinputformat.split.maxsize: 134217728
      mapreduce.map.tasks.speculative.execution: true
      mapreduce.reduce.tasks.speculative.execution: true
      mapred.output.compress.type: BLOCK
      mapreduce.output.compress.type: BLOCK
      fs.inmemory.size.mb: 512
      mapreduce.job.jvm.numtasks: -1

hypotheses:
  - claim: A combiner cuts the n-gram job's time by 30%.
    kind: ratio
    metric: wall_s
    figure: tuning-waterfall
    of: step-combiner
    to: step-pack
    at_most: 0.7
  - claim: With 8 reducers, the largest sampled part is at most 1.25 times the mean.
    kind: ratio
    metric: largest_part
    figure: reducer-load
    of: partition-sampled
    to_value: 1
    at_most: 1.25
  # These two are the same job under two names, so they test the method.
  - claim: Two identical configurations show no difference.
    kind: equal
    metric: wall_s
    figure: claims
    of: [step-speculation, without-uber]
    within: 1.25

figures:
  - name: tuning-waterfall
    kind: waterfall
    order: 7
    title: From stock to tuned, one change at a time
    heading: >
      Packed splits take the job from {time stock} to {time step-pack}, and all the other changes to
      {time tuned}
    of: [stock, step-*, tuned]
  - name: tuning-leave-one-out
    kind: ratio
    title: Tuned, with one change left out
    of: without-*
    to: tuned
    labels: {tuned: tuned}
  - name: tuning-other-values
    kind: ratio
    title: Other values, and the published bundle
    of: [try-*, bundle]
    # The bundle has Python tasks, so its base has too. Each other goes against what it is like.
    to: {bundle: without-native}
    labels: {tuned: tuned, without-*: "tuned, {label}"}
  - name: reducer-load
    on_page: false  # a finding has its numbers
    kind: part-sizes
    title: The reducers' load under each partition
    of: partition-*
  - {kind: timeline, of: [stock, tuned]}
  - {name: tuning-claims, kind: hypotheses, title: The claims against their bounds, on_page: false}

findings:
  - >
    For the 3-grams of {input stock}, all the changes together, native tasks among them, take the
    job from {time stock} to {time tuned}: {change tuned stock}.
  - >
    Packed splits alone: {change step-pack stock}. A combiner after that:
    {change step-combiner step-pack}.
  - >
    With Python tasks on both sides, the bundle of settings that the earlier n-gram study published
    takes {time bundle}, against {time stock} for stock: {change bundle stock}.
  - >
    The busiest reducer gets {value partition-sampled largest_part} times an even share if the keys
    are sampled, and {value partition-letter largest_part} times with one reducer for each first
    letter.

terms:
  stock: Hadoop with its default settings.
  tuned: Hadoop with our settings, and mappers that add up their counts before they write them.
  packed splits: One map task reads many small files. Stock Hadoop starts a task for each file.
  in-mapper combining: A mapper adds up its counts in a table before it writes them.
  the published bundle: >
    The settings that an earlier study of n-grams advises (georgeani/Hadoop-MapReduce-Implementation),
    with a combiner, packed splits and a reducer for each first letter.
  uber mode: A small job runs all of its tasks in one JVM, and starts no other.
  native: Written in Rust and compiled, either as a program of its own or as Hadoop's tasks.
  speculation: Hadoop starts a second copy of a slow task, and keeps the one that ends first.
