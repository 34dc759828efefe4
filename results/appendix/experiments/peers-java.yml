question: >
  Is our Java job as fast as Hadoop's own word count, on text that both cut into the same words?
scale: 1

engines:
  wordcount:
    jar: examples
    command: [wordcount, "{input}", "{output}"]

# The same splits, a combiner, one reducer and no other setting, on both sides.
defaults: {job: ngrams, n: 1, books: 250, tokenised: true, cluster: managed, reducers: 1}

configurations:
  - name: ours
    engine: hadoop-java
    profile: stock
    combiner: true
    pack: true
    split_bytes: 64MiB
  - name: wordcount
    label: Hadoop's wordcount
    engine: wordcount
    mapreduce.job.inputformat.class: org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat
    mapreduce.input.fileinputformat.split.maxsize: 67108864

hypotheses:
  - claim: Our Java job takes at most 1.2 times as long as Hadoop's word count.
    kind: ratio
    metric: wall_s
    figure: overview-peers-java
    of: ours
    to: wordcount
    at_most: 1.2

figures:
  - {name: overview-peers-java, kind: side-by-side, title: Our Java job beside Hadoop's word count}

findings:
  - >
    Our Java job takes {time ours}, against {time wordcount} for Hadoop's word count:
    {change ours wordcount}.
