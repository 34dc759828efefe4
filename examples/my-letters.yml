# Run a matrix of tests on your letter counter:
#   grambench study my-letters --name letters --corpus books --repeats 3
question: How do reducers, combining and the size of the input change my letter counter?

engines:
  mine:
    jar: examples/LetterCount.java  # your jar, your .java file or your project's folder
    command: [-i, "{input}", -o, "{output}", -r, "{r}", "{flags}"]  # the arguments of its main

parameters: {r: 1, flags: []}  # names of your own, with their usual values
defaults: {job: letters, engine: mine, size: 10MB}

configurations:
  - {name: "r{r}", label: "{r} reducer(s)", grid: {r: [1, 2, 4]}}
  - {name: combiner-only, flags: [--no-in-mapper]}
  - {name: no-combining, flags: [--no-in-mapper, --no-combiner]}
  - {name: "size-{size}", grid: {size: [5MB, 20MB, 40MB]}}
  - {name: "{engine}", label: "one {engine} core", grid: {engine: [python, native]}}

hypotheses:
  - {claim: Combining saves time., kind: ratio, metric: wall_s, of: r1, to: no-combining, at_most: 1}

figures:
  - {name: times, kind: side-by-side, title: Time and memory of each test}
  - {name: sizes, kind: against, title: Time against the size of the input, of: [r1, size-*]}
  - {name: frequencies, kind: letter-shares, title: How often each letter occurs, of: r1}
