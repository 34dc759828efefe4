# Make your n-gram job as fast as you can, and say what helped. First let grambench search:
#   grambench tune examples/ngrams.py -i books -- -n 3
# Then write what it found under `tuned`, and run:
#   grambench study my-ngrams --name ngrams --corpus books --repeats 3
question: What makes my n-gram job faster, and how does its time grow with n?

engines:
  mine: {mrjob: examples/ngrams.py, arguments: [-n, "{n}"]}  # your MRJob, and its arguments

# With `tokenised`, the words come in small letters and with only spaces between them.
defaults: {job: ngrams, n: 3, engine: mine, books: all, tokenised: true}

configurations:
  - {name: untuned}
  - {name: tuned, pack: true}
  - {name: "n{n}", like: tuned, grid: {n: [1, 2, 4, 5]}}

hypotheses:
  - {claim: Tuning halves the time., kind: ratio, metric: wall_s, of: tuned, to: untuned, at_most: 0.5}

figures:
  - {name: steps, kind: waterfall, title: What each change gave, of: [untuned, tuned]}
  - name: growth
    kind: against
    title: Time and shuffle against n
    of: [tuned, "n?"]
    against: n
    metrics: [wall_s, shuffle_bytes]
