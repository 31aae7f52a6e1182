"""No table, value or real effect is hidden by the number of others, and no rule lists a key's values."""

import random
import re

import pandas as pd

import ilp


def learn(tmp_path, target, tables, **options):
    for name, rows in tables.items():
        pd.DataFrame(rows).to_csv(tmp_path / f"{name}.csv", index=False)
    return ilp.learn(ilp.load(tmp_path, target=target), **options)


def test_the_last_of_many_tables_is_searched(tmp_path):
    rng = random.Random(1)
    names = [*(f"part{number:02}" for number in range(25)), "warranty"]
    tables = {name: [{"id": n, "customer_id": rng.randint(1, 150)} for n in range(300)] for name in names}
    owners = [row["customer_id"] for row in tables["warranty"]]
    tables["customer"] = [{"customer_id": c, "label": "ny"[owners.count(c) >= 2]} for c in range(1, 151)]
    theory = learn(tmp_path, "customer.label", tables)
    assert theory.is_exact and "warranty" in theory.text


def test_a_rare_code_among_hundreds_is_found(tmp_path):
    rng, codes = random.Random(5), [f"D{number:03}" for number in range(400)]
    own = [rng.choices(codes, [1 / (n + 40) for n in range(400)], k=20) for _ in range(1000)]
    patients = [{"patient_id": n, "age": rng.randint(20, 90), "ill": "D300" in own[n]} for n in range(1000)]
    diagnoses = [{"patient_id": n, "icd": code} for n in range(1000) for code in own[n]]
    theory = learn(tmp_path, "patient.ill", {"patient": patients, "diagnosis": diagnoses})
    assert theory.is_exact and "D300" in theory.text


def test_no_rule_names_a_customer_and_none_is_promised_to_work(tmp_path):
    rng = random.Random(0)
    customers = [{"customer_id": 1000 + n, "region": rng.choice("AB"), "age": n % 37} for n in range(150)]
    cheats = {row["customer_id"] for row in rng.sample(customers, 50)}
    buyers = [row["customer_id"] for row in customers for _ in range(6)]
    sales = [
        {"sale_id": n, "customer_id": buyer, "amount": rng.randrange(99), "fraud": int(buyer in cheats)}
        for n, buyer in enumerate(buyers)
    ]
    theory = learn(tmp_path, "sale.fraud", {"customer": customers, "sale": sales}, balanced=True)
    assert not re.search(r"customer_id\(\w+,\d", theory.text)
    assert theory.estimate.balanced_accuracy < 0.62


def test_a_real_effect_is_kept_among_its_noisy_proxies(tmp_path):
    rng = random.Random(3)
    holders = [
        {"loan_id": loan, **{f"stat_{n}": rng.randrange(1000) for n in range(12)}}
        for loan in range(330)
        for _ in range(2 if loan % 4 == 0 else 1)
    ]
    loans = [
        {"loan_id": n, "amount": rng.randrange(9000), "bad": n % 4 and rng.random() < 0.2} for n in range(330)
    ]
    loans = [{**loan, "bad": "yes" if loan["bad"] else "no"} for loan in loans]
    theory = learn(tmp_path, "loan.bad", {"loan": loans, "holder": holders}, balanced=True)
    assert "aggregate_all(count" in theory.text


def test_random_labels_give_no_rule(tmp_path):
    rng = random.Random(1)
    rows = [
        {f"v{n}": rng.randrange(100) for n in range(30)} | {"label": rng.choice("ab")} for _ in range(100)
    ]
    assert not re.search(r"\bv\d+\(A,[A-Z]", learn(tmp_path, "t.label", {"t": rows}).text)
