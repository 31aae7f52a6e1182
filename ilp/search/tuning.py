"""Every number in the default search that was chosen by trial, with its reason.

A new one has to pay on all the benchmark suites. `docs/performance.md` says how they are run.
"""

# What a clause costs, in literals.

NEGATION = 0.6
"""Beyond its literal. A negation holds by default, so it fits by chance more easily."""
COMPARISON = 0.6
"""Beyond its literal. Any two numbers compare one way or the other."""
EQUALITY = 0.2
"""It is folded into the arguments, so it is hardly seen."""
PATTERN = 0.5
"""A term such as `[H|T]` does a literal's work in less room."""
AGGREGATE = 2
"""Beyond the literals inside it. There are many to choose from, so one fits by chance easily."""
CHOICE_BITS = 6
"""The bits of choosing a constant that weigh as much as one literal."""
AGAINST_GUESS = 1.5
"""For a constant, comparison or join that inference did not expect. It must be dearer, but not hidden."""
MEMORISING = 3
"""For constants in a clause, shared among the positives that it covers."""
UNCONNECTED = 9
"""In a small closed world, for a head whose arguments the body does not join: a product fits many."""
NAMING = 3
"""There too, for a constant that names one thing, since the rule then says nothing of other data."""
OUTPUT = 2
"""For each output of a function that a theory tests but does not compute."""
MARGIN = 0.5
"""The least difference in cost that is worth more search."""

# What a theory costs, in bits.

LITERAL_BITS = 1.2
"""For a literal's arguments, beside the choice of its predicate."""
FITTING_BITS = 4.3
"""What a literal can fit beyond its own bits, when the search is free to chase single examples."""
CHANCE_BITS = 1.3
"""What a literal can fit in random labels. At this price they give the empty theory."""
RARE = 0.15
"""Below this share of positives, a clause is worth having even when it is wrong more often than right."""
WRONG_LABELS = 1 / 6
"""Errors up to this share of the positives may be the labels' and not the theory's."""
NEARLY_EXACT = 0.05
"""Errors up to this share of the positives are worth gathering as counterexamples."""
FEWEST_EXAMPLES = 12
"""Below this many positives, no error is put down to a wrong label."""
FEW_EXAMPLES = 40
"""Up to this many examples were probably chosen by hand: clean, but too few to tell a rule from chance."""
CLEAN_WEIGHT = 0.25
"""Errors that are unlike wrong labels count for this share more than their bits."""
MISSED_WEIGHT = 3
"""Many missed positives mean a missing clause, not noise, so they count for up to this many times more."""
MOST_PER_ERROR = 5
"""The literals that mending one error may be worth, among very few examples."""
MOST_FOR_EXACTNESS = 64
"""The literals that an exact theory may spend beyond what description length alone allows."""
SPARSE = 10
"""Tuples for each example, or examples for each literal, at which the second is negligible."""

# What work costs, in units of about a nanosecond. These were measured.

SECOND = 1e9
WORD = 2
"""One word of a bit set, in the kernel."""
CELL = 12
"""One value of an array."""
ROW = 100
"""One binding in a join."""
ITEM = 400
"""One turn of a tight Python loop."""
OBJECT = 3000
"""One small Python object, made and filed."""
STEP = 50_000
"""A run of NumPy operations, whatever their size."""
PROLOG_CALL = 4000
PROLOG_TERM = 16_000
"""A new term that Prolog sends back."""
PROLOG_REQUEST = 300_000
"""A round trip, or a probe that runs into its limit on inferences."""
PROLOG_PROGRAM = 0.004 * SECOND
"""Loading a program."""
PROLOG_LOOP = 0.05 * SECOND
"""A call that runs into the full limit on inferences."""

# The examples that are looked at.

SAMPLE = 16
"""Enough for a first look, which weeds out most wrong literals and programs."""
FIRST_WINDOW = 400
"""The search starts on so many: gains are clear by then, and more would only slow it."""
COUNTEREXAMPLES = 100
"""Of each sign, added to a window when its theory fails outside it."""
MOST_REDRAWS = 10
"""Times that counterexamples are added, for a theory that is exact on its window."""
POSITIVE_SHARE = 0.35
"""Of a window, at least, so that rare positives are seen."""
LARGEST_WINDOW = 20_000
"""Also the largest closed world that is simply written out, and the most goals that are followed."""
JUDGED = 50_000
"""Theories are compared on so many. One that is exact on them is checked on the rest."""
RUN_ON = 200
"""Of each sign, when Prolog has to run a recursive program."""

# Bounds on memory and on breadth.

MOST_CELLS = 1 << 24
"""In one table of bindings, index or batch of lookups."""
MOST_BINDINGS = 200_000
"""Of the first literals of a clause that is to be finished exhaustively."""
MOST_COLUMNS = 2048
"""Variables that determinate literals may offer to one clause."""
MOST_CATEGORIES = 256
"""A column with more values is no set of categories."""
MOST_CONSTANTS = 48
"""Tried in one place of a literal that needs a lookup for each."""
FEW_VALUES = 6
"""So few constants, functors or arguments that all their combinations can be tried."""
MOST_FAN_OUT = 24
"""A literal with more answers for each input, such as an order, tests pairs but leads nowhere."""
SPARE = 4
"""Candidates that are kept beyond the best, in case it fails a later check."""
MOST_IDLE = 3
"""Steps, rounds or levels in a row that may bring nothing before a search gives up."""

# The floor, and other exhaustive searches.

LONGEST = 3
"""Literals, wherever all their combinations are tried. One more multiplies the work many times."""
MOST_WAYS = 20_000
"""To fill the arguments of one literal. A wide table after a wide table has millions."""
FLOOR_FIRST = 0.15 * SECOND
"""Before the other searches. It finishes most languages."""
FLOOR_MORE = 1.5 * SECOND
"""After them, if their best theory is inexact or long for its examples."""

# The beam.

ROUNDS = ((2, 0), (8, 0), (8, 1), (32, 1), (16, 2), (64, 2), (32, 3))
"""The width and the reach of each. Cheap rounds solve most tasks; each costs a few times the last."""
NEAREST_WORK = 0.008 * SECOND
"""For the refinements of one part of a clause, at reach 0."""
NEAREST_COLUMNS = 8
"""Determinate variables on offer at reach 0, beyond those that are one literal away."""
ROOT = 10
"""The empty clause's refinements serve every clause, so they get so many times more work and columns."""
ROOT_DEPTH = 4
"""And so many more determinate literals in a row."""
FOLLOWER_SHARE = 0.05
"""Of a part's work, for the tests that follow one new variable."""
MOST_STEPS = 12
"""Refinements of one clause, after which each must remove negatives. One may add several literals."""
OVERHEAD = 4
"""In literals, for each clause. It favours a few large clauses over many small ones."""
STRICTNESS = (1.5, 3, 1)
"""The positives that a negative cancels, in one round after another, so that the pool gets a variety."""
FOLLOWERS = 200
"""Tests that are tried in pairs, since either side of an exclusive or gains nothing alone."""
THRESHOLD_CELLS = 40_000
"""Bindings times thresholds, for one variable. With more, only some cuts are tried."""
SEED_TESTS = 1000
SEED_COST = 8
SEED_STEPS = 150_000
"""Bounds on listing the consistent clauses for one seed example."""
FIRST_CEILING = 50
"""The cost past which an exact theory is left unfinished, until the price of its errors is known."""
SLACK = 1.5
"""Estimates of cost, errors and size are trusted to within this factor."""

# When the beam stops.

FIRST_ROUND = 15 * SECOND
"""The most for a first theory."""
PATIENCE = 2.5 * SECOND
"""The most that one improvement buys, and that one round on a noisy task may cost."""
RENEWAL = 0.4
"""An improvement buys at least this share of the work done so far."""
WORK_PER_LITERAL = 0.12 * SECOND
"""For each literal that a better theory might save."""
SMALLEST = 5.1
"""The first round all but exhausts the theories below this cost."""
LEAST_SAVING = 0.02
"""The share of a theory's bits that another must save to count as an improvement."""
NOISY_SAVING = 0.15
"""The same where validation has found signal but no exact rules, since the beam then mostly fits noise."""

# Datalog from the facts around an example.

DATALOG = 2 * SECOND
DATALOG_ROUNDS = ((3, 30), (5, 20), (8, 40))
"""The most literals, and the beam's width. A round with invented relations has one literal fewer."""
MOST_DATALOG_FACTS = 30_000
MOST_SOLUTIONS = 3000
"""Of one body. Plain Python joins about a million rows a second."""
FIRST_ARGUMENTS = 80
"""With a positive, and as many without, whose examples are looked at."""
MOST_SEEDS = 24
MOST_INVENTED = 6
"""Unions, and links that get a converse and a closure. Each is one more table for every join."""
ALIKE_FACTS = 4
"""Around an example, the facts that would add the same literal. Further ones seldom lead elsewhere."""
MOST_KEPT = 100
"""Datalog clauses that a round hands on."""
MISSED_FACT = 8
"""In literals. It is more than most clauses, so that `Choice` is the one to weigh exactness."""

# Long conjunctions and grammars.

NECESSARY = 1.5 * SECOND
"""For the parts that all the positives have."""
MOST_SYMBOLS = 6
MOST_PARSES = 200
"""In one rule of a grammar, and the shortest ways to read one string that are kept."""

# Formulas.

FORMULA_EXAMPLES = 200
MOST_QUANTITIES = 6
MOST_DIGITS = 6
LEAST_RANGE = 200
"""The outputs must span so many times the margin, or any formula would fit."""

# Attributes from related rows.

SCREENED = 2_000
SCREENED_ROWS = 200_000
"""The examples on which attributes are chosen, and the related rows that those may have."""
MOST_ROWS = 2_000_000
"""Related to the examples whose attributes are computed together."""
MOST_ROUTES = 24
"""To single rows from one row, and to several rows from an example."""
MOST_RELATED = 100
"""Rows an example, on average, along a route through a hub. Prolog reads them all for each answer."""
MOST_COMPARED = 30
"""Columns whose pairs are tried."""
MOST_REFINED = 12
"""Aggregates that are tried with a further condition."""
MOST_ATTRIBUTES = 300
"""Joined cells, and as many aggregates, that are offered beside a table's own columns."""
THRESHOLD_BITS = 4
"""What the best threshold on one attribute gains by chance."""
DERIVING = 1.5 * SECOND
"""For the search for conditions inside aggregates."""

# Rules over weighted examples.

BINS = 32
"""Of one attribute, among which a threshold is first placed. It is then moved to the best gap of all."""
CAUTION = 10
"""Examples at the class's own share that are added to a test's, so that a few pure ones do not lead the way.
"""
DETOUR = 0.05
"""What each further literal of an attribute adds to the cost of testing it."""
RELATION_DETOUR = 0.3
"""The same for a relation, whose rules have only so many goals to spend."""
COST_POWER = 0.3
"""How far an attribute's cost counts against its gain, while a rule grows."""
MOST_NOISY_RULES = 10
"""For one class, unless they are nearly exact."""
MOST_NOISY_GOALS = 60
"""In all the rules for a relation, heads included, once they cover a negative."""
CHEAPEST_FINDINGS = 800
BEST_FINDINGS = 1200
"""Refinements that are offered as tests: by cost, since some gain only together, and then by gain.

There are no more of them than examples, or a few examples could be fitted in too many ways.
"""
DEEPENING = 0.7 * SECOND
"""For refining those refinements, where they are fewer."""
UNSEEN_SHARE = 0.1
"""If so many things of an argument's type are in no example, the rules are meant for new things."""
FOLDS = 3
HELD_OUT = 500
"""Folds of the validation inside the training examples. It ends early once it has so many of each class."""
FIRST_PRICE = 0.3
PRICE_STEP = 2.3
"""The first price of a test, in standard errors of an accuracy, and the factor by which it then falls."""
TOLERANCE = 0.1
"""In standard errors: held-out errors this close to the least count as equal, and shorter rules win."""
SIGNIFICANCE = 3.3
"""The standard errors by which held-out answers must beat chance. Several prices get to try."""
TELLING_BITS = 4.5
"""By which one test must compress the classes. Random labels pass either bar about once in a hundred."""
WIDEST_MARGIN = 0.1
"""A validated accuracy that is less certain than this rests on too few examples."""
VALIDATING = 10 * SECOND
"""After so much work, no lower price is tried."""
SECOND_OPINION = 0.1
"""The share of its usual patience that the exact search gets, where validated rules are already at hand."""

# Boosting.

MOST_WEIGHTED = 190
"""Clauses, so that a scorecard of two classes has at most 200 in all."""
RIDGES = (15, 100)
"""Penalties on each weight's square. Clean data wants the first and noisy data the second; both are tried."""
SMOOTHING = 30
"""Added to the variance of a rule's gradient, so that a few examples do not lead the way."""
MOST_TESTS = 5
"""In one weighted clause."""
MEASURE_SHARE = 0.3
ROW_SHARE = 0.7
MOST_DRAWN = 1500
"""The attributes on offer for each test, and the examples for each clause. Variety averages out noise."""
DRAWN_CELLS = 500_000
"""With few attributes, more examples are drawn, up to so many values."""
STAGE = 5
IDLE_STAGES = 8
"""Clauses between two fits of all the weights, and the stages that may bring nothing when held out."""
LEAST_EVIDENCE = 3.5
"""In nats, of held-out scores over none. Random labels give so much about three times in a hundred."""

# Recursive programs.

WORK_ON_TERMS = 3 * SECOND
WORK_ON_FUNCTIONS = 1.2 * SECOND
WORK_ON_GRAPHS = 0.5 * SECOND
"""The beam cannot build terms, but it finds most recursions over tables by itself."""
FIRST_LOOK = 0.025 * SECOND
"""To see whether tables show any sign of recursion."""
LAST_LEVEL = 9
"""Distinct literals and calls in the recursive rules of one program."""
LONGEST_STEP = 4
"""Literals that build an output from a recursive call's, or that make one guard's test."""
MOST_NAMES = 8
"""Predicates such as `zero/1` that may supply terms as well as test them."""
MOST_CLAUSES = 6
MOST_CALLS = 300
"""Below one example. It also bounds depth, answers and batches, which grow with the calls."""
LONGEST_LIST = 1000
"""An example with a list may have a call for each item, up to so many."""
MOST_EDGES = 4000
"""In a graph of proofs. More examples than this would not change the guards."""
MOST_OUTPUTS = 40
"""Told apart for one call."""
STAGES = (0, 2, 3, 4, 6, 10)
"""A skeleton meets the smallest positives a few at a time, since most fail on the first."""
ENOUGH_CALLS = 60
"""Proofs that long are no accident."""
EXCEPTION = 4
EXCEPTION_GROWTH = 0.7
"""An error's cost in literals while guards are grown. It is less than linear, since noise brings many."""
SPURIOUS = 3
"""For each doubling of the inputs that get an output which no example lists."""
GROWTH = 6
"""A term this many times heavier than any example is taken for a runaway."""
