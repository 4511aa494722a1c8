"""Holds our calls to Stripe, and the double's answers, against Stripe's API description.

Stripe generates the types of its Python library from its OpenAPI document. Release 10.12.0
describes API version 2024-06-20, which is the one that we pin. Nothing here connects to anything.

    sim stripe-calls | python tests/src/doubles/stripe/contract.py
"""

import json
import re
import sys
from pathlib import Path
from typing import ForwardRef, Literal, NotRequired, Union, get_args, get_origin
from urllib.parse import parse_qsl, urlsplit

import stripe
from stripe import Customer, Dispute, PaymentIntent, PaymentMethod, Refund
from stripe._expandable_field import ExpandableField
from stripe.checkout import Session
from typing_extensions import is_typeddict

CLIENT = Path(__file__).parents[4] / "shared/app/src/billing/payment/stripe/api.rs"

# Each call's parameters, and the object that it gives, or gives a list of.
CALLS = {
    "POST /v1/customers": (Customer.CreateParams, Customer),
    "GET /v1/customers/{id}/payment_methods": (Customer.ListPaymentMethodsParams, PaymentMethod),
    "POST /v1/payment_intents": (PaymentIntent.CreateParams, PaymentIntent),
    "GET /v1/payment_intents": (PaymentIntent.ListParams, PaymentIntent),
    "GET /v1/payment_intents/search": (PaymentIntent.SearchParams, PaymentIntent),
    "GET /v1/payment_intents/{id}": (PaymentIntent.RetrieveParams, PaymentIntent),
    "POST /v1/payment_intents/{id}/confirm": (PaymentIntent.ConfirmParams, PaymentIntent),
    "POST /v1/payment_intents/{id}/cancel": (PaymentIntent.CancelParams, PaymentIntent),
    "POST /v1/checkout/sessions": (Session.CreateParams, Session),
    "GET /v1/checkout/sessions/{id}": (Session.RetrieveParams, Session),
    "POST /v1/checkout/sessions/{id}/expire": (Session.ExpireParams, Session),
    "POST /v1/refunds": (Refund.CreateParams, Refund),
    "GET /v1/refunds": (Refund.ListParams, Refund),
    "GET /v1/disputes": (Dispute.ListParams, Dispute),
}


class Mismatch(Exception):
    pass


class Field(str):
    """A value in a form, which may stand for a number or a boolean."""


def parse_form(form):
    """Nests `a[b][0]=c`. A list becomes a dict, keyed by its indexes."""
    tree = {}
    for name, value in parse_qsl(form, keep_blank_values=True):
        *path, last = name.replace("]", "").split("[")
        node = tree
        for key in path:
            node = node.setdefault(key, {})
        node[last or str(len(node))] = Field(value)
    return tree


def choices(kind, owner):
    """The plain types that an annotation in `owner`'s module allows."""
    if isinstance(kind, (str, ForwardRef)):
        names = vars(stripe) | vars(sys.modules[owner.__module__])
        return choices(eval(getattr(kind, "__forward_arg__", kind), names), owner)
    if get_origin(kind) in (NotRequired, ExpandableField, Union, type(int | str)):
        return [choice for part in get_args(kind) for choice in choices(part, owner)]
    return [kind]


def check(value, annotation, owner, where):
    mismatches = []
    for kind in choices(annotation, owner):
        try:
            return check_plain(value, kind, owner, where)
        except Mismatch as mismatch:
            mismatches.append(str(mismatch))
    raise Mismatch("; ".join(mismatches))


def check_plain(value, kind, owner, where):
    origin, is_tree = get_origin(kind), isinstance(value, dict)
    if is_tree and (origin is dict or (origin is list and all(map(str.isdigit, value)))):
        for key, item in value.items():
            check(item, get_args(kind)[-1], owner, f"{where}[{key}]")
    elif is_tree and not origin and hasattr(kind, "__annotations__"):
        check_object(value, kind, where)
    elif not is_scalar(value, kind):
        raise Mismatch(f"{where}: {value!r} is not {kind}")


def check_object(value, kind, where):
    fields = kind.__annotations__
    if unknown := value.keys() - fields.keys():
        raise Mismatch(f"{where}: unknown {sorted(unknown)}")
    if is_typeddict(kind) and (missing := kind.__required_keys__ - value.keys()):
        raise Mismatch(f"{where}: missing {sorted(missing)}")
    for name, item in value.items():
        check(item, fields[name], kind, f"{where}[{name}]")


def is_scalar(value, kind):
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    if isinstance(value, Field):
        return {str: True, int: value.isdigit(), bool: value in ("true", "false")}.get(kind, False)
    return type(value) is kind


def check_call(request, status, answer):
    """Gives the name of the call."""
    url = urlsplit(request["target"])
    name = request["method"] + " " + re.sub(r"[a-z]+_\d+", "{id}", url.path)
    parameters, resource = CALLS[name]
    check_object(parse_form(url.query or request["body"]), parameters, name)
    if status == 200:
        for item in answer.get("data", [answer]):
            check_object(item, resource, f"the answer to {name}")
    return name


def check_the_checker():
    good = "amount=100&currency=usd"
    for form in (
        "amount=100",
        "amount=1.5&currency=usd",
        f"{good}&sum=1",
        f"{good}&capture_method=soon",
    ):
        try:
            check_object(parse_form(form), PaymentIntent.CreateParams, "a wrong form")
        except Mismatch:
            continue
        sys.exit(f"{form} was let through")


def main():
    if f'API_VERSION: &str = "{stripe.api_version}"' not in CLIENT.read_text():
        sys.exit(
            f"This library describes {stripe.api_version}, which is not the version that we pin"
        )
    check_the_checker()
    names = [check_call(**json.loads(line)) for line in sys.stdin]
    if unmade := CALLS.keys() - set(names):
        sys.exit(f"Never made: {sorted(unmade)}")
    print(f"{len(names)} calls of {len(CALLS)} kinds agree with Stripe's API {stripe.api_version}")


if __name__ == "__main__":
    main()
