from ilp.evaluation.opening import open_tables
from ilp.evaluation.predicted_table import as_csv, predicted_columns
from ilp.formats.sources import Sources
from ilp.program.reading import read_for_tables


def predict_table(rules, path, target=None):
    """What `ilp predict` prints, without starting the command."""
    program = read_for_tables(rules)
    database = open_tables(program, Sources("tables", (path,), ()), target, only_named=True)
    return as_csv([*database.root_table.source, *predicted_columns(program, database, probabilities=False)])
