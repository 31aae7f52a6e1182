"""Which columns join, and what the relations are called."""

import pytest

import ilp

CUSTOMERS = [("customer_id", "plan", "churn"), *((n, "ab"[n % 2], "yn"[n % 3 > 0]) for n in range(1, 21))]


def joins(*inputs):
    lines = (line.replace('"', "").split(";")[0].split() for line in ilp.schema(*inputs).splitlines())
    return {
        " ".join([words[2], *words[6:]]).replace(" REFERENCES", " ->")
        for words in lines
        if "FOREIGN" in words
    }


@pytest.mark.parametrize(
    "name", ["customer_id", "CustomerID", "customerid", "customer", "referring_customer_id"]
)
def test_a_column_called_after_a_table_refers_to_it(folder, name):
    tables = folder(customers=CUSTOMERS, sale=[(name, "quantity"), (1, 2), (1, 3), (4, 1)])
    assert joins(tables) == {f"sale ({name}) -> customers (customer_id)"}


def test_small_integers_alone_join_nothing(folder):
    items = [
        ("id", "format_id", "num_customers", "customers", "is_customer"),
        *((n, 1 + n % 3, 1 + n % 9, n, 1 + n % 2) for n in range(1, 15)),
    ]
    assert (
        joins(folder(customer=CUSTOMERS, item=items, staff=[("id", "desk"), *((n, "d") for n in range(9))]))
        == set()
    )


def test_a_name_needs_the_values_too(folder):
    assert joins(folder(customer=CUSTOMERS, sale=[("customer_id", "x"), (77, 1), (78, 1), (77, 2)])) == set()


@pytest.mark.parametrize("odd", ["369", "X69"])
def test_distinctive_values_join_whatever_their_name(folder, odd):
    codes = ["AAA", "BBB", "CCC", odd]
    tables = folder(
        port=[("code", "zone"), *((c, 1) for c in codes)], trip=[("dest", "x"), *((c, 1) for c in codes * 2)]
    )
    assert joins(tables) == {"trip (dest) -> port (code)"}


def test_columns_that_are_unique_only_together(folder):
    weather = [("city", "day", "rain"), *((city, day, 0.5) for city in ("Oslo", "Rome") for day in range(5))]
    trips = [("id", "city", "day"), *((n, ("Oslo", "Rome")[n % 2], n % 3) for n in range(12))]
    assert joins(folder(weather=weather, trip=trips)) == {"trip (city, day) -> weather (city, day)"}


def test_the_printed_schema_can_be_edited_and_passed_back(folder, cli, tmp_path):
    sales = [("buyer", "customer_id"), *((n, 1 + n % 2) for n in range(3, 21, 3))]
    tables, keys = folder(customer=CUSTOMERS, **{'the "sale"': sales}), tmp_path / "keys.sql"
    assert cli("schema", tables, "-o", keys).returncode == 0
    assert ilp.schema(tables, keys) == keys.read_text().replace("  -- inferred", "")
    assert not ilp.learn(ilp.load(tables, keys, target="churn")).is_exact
    keys.write_text(keys.read_text().replace('FOREIGN KEY ("customer_id")', "FOREIGN KEY (Buyer)"))
    task = ilp.load(tables, keys, target="churn")
    assert ilp.learn(task).is_exact and not task.notices


def test_keys_may_be_given_as_tables_are_created(folder, tmp_path):
    tables, keys = folder(customer=CUSTOMERS, sale=[("buyer", "x"), (1, 1), (1, 2)]), tmp_path / "dump.sql"
    keys.write_text(
        "BEGIN;\nCREATE TABLE sale (buyer int REFERENCES customer, x int);\nCREATE INDEX i ON sale (x);\n"
        "CREATE TABLE customer (customer_id int PRIMARY KEY, plan text);\nCOMMIT;"
    )
    assert joins(tables, keys) == {"sale (buyer) -> customer (customer_id)"}


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("ALTER TABLE custmer ADD PRIMARY KEY (customer_id);", "did you mean customer"),
        ("ALTER TABLE customer ADD PRIMARY KEY (plan);", "repeated value"),
        ("ALTER TABLE customer ADD FOREIGN KEY (plan) REFERENCES customer (x);", "no column"),
        ("customer.plan -> customer.customer_id", "this is no key"),
    ],
)
def test_a_fault_in_a_schema_is_located(folder, tmp_path, statement, cause):
    (keys := tmp_path / "keys.sql").write_text(f"-- keys\n\n{statement}\n")
    with pytest.raises(ilp.InputError, match=cause) as caught:
        ilp.schema(folder(customer=CUSTOMERS), keys)
    assert (caught.value.file, caught.value.line) == (keys, 3)


@pytest.mark.parametrize("target", ["customer.churn", "vip"])
def test_another_table_changes_no_name(folder, target):
    tables = {
        "customer": CUSTOMERS,
        "vip": [("customer_id",), (1,), (2,)],
        "sale": [("id", "customer_id", "plan", "size"), (1, 1, "a", 5), (2, 1, "b", 6)],
        "knows": [("id", "customer_id", "friend_id"), (1, 1, 2), (2, 1, 3)],
    }
    more = {"shop": [("id", "knows_id", "plan", "size", "churn"), (1, 1, "a", 1, "y"), (2, 1, "a", 2, "n")]}
    before, after = (
        set(ilp.load(folder(**each), target=target).background.source().splitlines())
        for each in (tables, tables | more)
    )
    assert before < after and "sale_size(1,5)." in before


def test_rules_may_use_the_names_and_shapes_of_earlier_versions(folder):
    sales = [("id", "customer_id", "size"), *((n, n, 9) for n in range(3, 21, 3))]
    tables = folder(customer=CUSTOMERS, sale=sales, banned=[("customer_id", "why"), (1, "x"), (1, "y")])
    for body in (
        "customer_id(S,A), size(S,9)",
        "sale(A,9)",
        "sale(_,A,_), \\+ banned(A,_), customer_plan(A,_)",
    ):
        rules = f"churn(A,y) :- {body}.\nchurn(A,n) :- customer(A).\n"
        assert ilp.test(rules, ilp.load(tables, target="churn")).accuracy == 1
