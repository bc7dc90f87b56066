"""The kinds of regression. Everything else asks one what it does, never its name."""

from dataclasses import dataclass

from samescale.preparing.columns import Column


@dataclass(frozen=True)
class Form:
    """It suits a target that is a `quantity`, `classes`, or both. A `sparse` one can set a coefficient to 0."""

    name: str
    label: str
    label_for_classes: str
    quantity: bool = True
    classes: bool = True
    penalised: bool = False
    sparse: bool = False

    def suits(self, target: Column) -> bool:
        return self.classes if target.levels else self.quantity

    def named_for(self, *, classes: bool) -> str:
        return self.label_for_classes if classes else self.label


# The first that suits a target is its default.
FORMS = {
    form.name: form
    for form in (
        Form("ols", "least squares", "", classes=False),
        Form("logistic", "", "logistic", quantity=False),
        Form("ridge", "ridge", "ridge logistic", penalised=True),
        Form("lasso", "lasso", "lasso logistic", penalised=True, sparse=True),
    )
}


def models_for(target: Column) -> list[str]:
    return [name for name, form in FORMS.items() if form.suits(target)]
