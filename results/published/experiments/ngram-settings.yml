question: >
  Which settings make a Java job faster? Each of seven settings that the earlier n-gram
  study advises is on in half of the runs, and its effect is the mean of that half against the other.
scale: 1

# Four splits, so that maps run side by side, and each spills several times.
defaults:
  job: ngrams
  n: 3
  books: 300
  engine: hadoop-java
  cluster: managed
  profile: stock
  pack: true
  split_bytes: 32MiB
  reducers: 2
  most_repeats: 2

# A name has a digit for each setting, in the order below. These 16 of the 128 combinations are a
# fractional factorial design: no setting's effect is mixed up with another's, or with a pair's.
configurations:
  - name: "1111111"
    <<:
      - &combiner {combiner: true}
      - &letter {partition: letter, reducers: null}
      - &snappy
        mapreduce.map.output.compress: true
        mapreduce.map.output.compress.codec: org.apache.hadoop.io.compress.SnappyCodec
      - &buffer {mapreduce.task.io.sort.mb: 512}
      - &early {mapreduce.job.reduce.slowstart.completedmaps: 0.15}
      - &spills {mapreduce.map.combine.minspills: 6}
      - &unread  # Hadoop 3 ignores these, so they show what no effect looks like
        mapred.map.output.compress.codec: org.apache.hadoop.io.compress.SnappyCodec
        mapred.job.reduce.slowstart.completedmaps: 0.15
        mapreduce.map.tasks.speculative.execution: true
        mapreduce.reduce.tasks.speculative.execution: true
        mapred.output.compress.type: BLOCK
        mapreduce.output.compress.type: BLOCK
        fs.inmemory.size.mb: 512
        mapreduce.job.jvm.numtasks: -1
  - {name: "0000000"}
  - {name: "0001011", <<: [*buffer, *spills, *unread]}
  - {name: "0010111", <<: [*snappy, *early, *spills, *unread]}
  - {name: "0011100", <<: [*snappy, *buffer, *early]}
  - {name: "0100110", <<: [*letter, *early, *spills]}
  - {name: "0101101", <<: [*letter, *buffer, *early, *unread]}
  - {name: "0110001", <<: [*letter, *snappy, *unread]}
  - {name: "0111010", <<: [*letter, *snappy, *buffer, *spills]}
  - {name: "1000101", <<: [*combiner, *early, *unread]}
  - {name: "1001110", <<: [*combiner, *buffer, *early, *spills]}
  - {name: "1010010", <<: [*combiner, *snappy, *spills]}
  - {name: "1011001", <<: [*combiner, *snappy, *buffer, *unread]}
  - {name: "1100011", <<: [*combiner, *letter, *spills, *unread]}
  - {name: "1101000", <<: [*combiner, *letter, *buffer]}
  - {name: "1110100", <<: [*combiner, *letter, *snappy, *early]}

estimates:
  - {name: with-combiner, of: "1??????", label: a combiner}
  - {name: without-combiner, of: "0??????", label: no combiner}
  - {name: with-letter, of: "?1?????", label: a reducer for each first letter}
  - {name: without-letter, of: "?0?????", label: two reducers}
  - {name: with-snappy, of: "??1????", label: Snappy map output}
  - {name: without-snappy, of: "??0????", label: no compression}
  - {name: with-buffer, of: "???1???", label: a sort buffer of 512 MB}
  - {name: without-buffer, of: "???0???", label: a sort buffer of 100 MB}
  - {name: with-early, of: "????1??", label: reducers start at 15%}
  - {name: without-early, of: "????0??", label: reducers start at 5%}
  - {name: with-spills, of: "?????1?", label: combine again from 6 spills}
  - {name: without-spills, of: "?????0?", label: combine again from 3 spills}
  - {name: with-unread, of: "??????1", label: also keys that nothing reads}
  - {name: without-unread, of: "??????0", label: only keys that Hadoop reads}

# The claims are those of the repository georgeani/Hadoop-MapReduce-Implementation.
hypotheses:
  - claim: A combiner saves 30% of the time of 3-grams.
    note: With Python tasks on 60 books, it had saved nothing.
    kind: ratio
    metric: wall_s
    figure: effects
    of: with-combiner
    to: without-combiner
    at_most: 0.7
  - claim: The other settings matter too. Each saves at least 5%.
    kind: ratio
    metric: wall_s
    figure: effects
    of: [with-snappy, with-buffer, with-early, with-spills]
    to: [without-snappy, without-buffer, without-early, without-spills]
    at_most: 0.95
  - claim: A reducer for each first letter costs nothing, or at most 10% more than one for each core.
    note: With native tasks on 60 books, it had cost far more.
    kind: ratio
    metric: wall_s
    figure: effects
    of: with-letter
    to: without-letter
    at_most: 1.1

figures:
  - name: ngram-settings-effects
    kind: ratio
    order: 3
    title: What each setting of the earlier n-gram study does to a Java job
    about: >
      Each point sets the eight configurations with a setting against the eight without it, which are
      the bold row above. Reducers start once 5% or 15% of the maps are done.
    of: with-*
    to:
      with-combiner: without-combiner
      with-letter: without-letter
      with-snappy: without-snappy
      with-buffer: without-buffer
      with-early: without-early
      with-spills: without-spills
      with-unread: without-unread

findings:
  - "A combiner: {change with-combiner without-combiner}."
  - >
    A reducer for each first letter, against two in all: {change with-letter without-letter}. That makes
    28 reducers, and each must start a JVM on {cores with-letter}. On more cores that should cost less.
  - >
    Snappy takes the shuffle from {value without-snappy shuffle_bytes} to {value with-snappy shuffle_bytes}.
    Here that crosses no network. In time: {change with-snappy without-snappy}.
  - >
    That study also sets keys that Hadoop 3 never reads, which show what no effect looks like:
    {change with-unread without-unread}.
  - about: With a combiner, over without
    reported: 0.7×, on two books
    says: "{ratio with-combiner without-combiner}"

terms:
  combiner: A step that adds up a map task's records before they go to the reducers.
