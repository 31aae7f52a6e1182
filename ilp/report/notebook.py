"""A theory that Jupyter displays as its rules, with their readings and counts."""

from ilp.program.theory import Theory


class DisplayedTheory(Theory):
    def _repr_html_(self) -> str:
        from ilp.evaluation.finishing import coverage
        from ilp.report.cards import cards, templates

        pairs = zip(self.clauses, self.covered_by_clause, strict=False)
        own = [counts for clause, counts in pairs if clause.head.predicate == self.target]
        counts = {
            number: (each.pos, each.neg) for number, each in enumerate(own, 1) if each and not self.regression
        }
        return (
            templates()
            .get_template("notebook.html")
            .render(
                theory=self,
                summary=list(coverage(self)) if self else [],
                cards=list(cards(self, self.sentences, counts)),
                relation=self.reading != "function",
            )
        )
