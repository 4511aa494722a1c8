"""That the stack can be created and updated, and what outlives it."""

import json
from graphlib import TopologicalSorter
from itertools import product
from typing import Any
from unittest import TestCase

from .. import build
from ..translated import Translated
from .stacks import (
    CAPTCHA,
    DEFAULT,
    FUNCTION,
    SECRET,
    SELLING,
    WEB_ACLS,
    allowed,
)

STREAM = "arn:aws:dynamodb:us-east-1:123456789012:table/restored/stream/2030-01-01T00:00:00.000"


class Deploying(TestCase):
    def test_every_mix_of_options_has_an_order_to_be_created_in(self) -> None:
        sign_ins = [{}, {"AdminEmail": "a@example.com"}, {"OidcIssuer": "https://example.com"}]
        for cloudfront, sign_in in product(["true", "false"], sign_ins):
            with self.subTest(cloudfront=cloudfront, **sign_in):
                stack = Translated(CloudFront=cloudfront, **sign_in, **CAPTCHA, **WEB_ACLS)
                graph = {name: stack.needs(it) for name, it in stack.resources.items()}
                TopologicalSorter(graph).prepare()
                self.assertLessEqual(stack.needs(stack.outputs).union(*graph.values()), set(graph))

    def test_a_count_that_no_function_could_read_is_refused_before_deploying(self) -> None:
        parameters = build.template()["Parameters"]
        counts = {name: it for name, it in parameters.items() if isinstance(it["Default"], int)}
        self.assertIn("AllowedValues", counts.pop("LogRetentionDays"))
        self.assertIn("PremiumBasisPoints", counts)
        for name, it in counts.items():
            # CloudFormation holds no Number to a pattern.
            self.assertEqual(it["Type"], "String", name)
            for good in (str(it["Default"]), "2", "10000"):
                self.assertRegex(good, it["AllowedPattern"], name)
            for bad in ("12.5", "1e3", "-5", "", str(2**32)):
                self.assertNotRegex(bad, it["AllowedPattern"], name)

    def test_nothing_local_reaches_aws(self) -> None:
        for local in ("AWS_ENDPOINT_URL", "LocalEndpoint", "/_aws/", "/_stripe", "/_turnstile"):
            self.assertNotIn(local, json.dumps([DEFAULT.resources, DEFAULT.outputs]))

    def test_a_local_stack_cannot_reach_stripe_or_cloudflare(self) -> None:
        local = Translated(LocalEndpoint="http://127.0.0.1:4566", StripeSecretArn=SECRET)
        for outsider in ("stripe.com", "cloudflare.com"):
            self.assertIn(outsider, json.dumps(SELLING.resources))
            self.assertNotIn(outsider, json.dumps(local.resources))

    def test_every_functions_variables_fit_in_4_kb(self) -> None:
        def unknown(key: str) -> str:
            """Longer than what AWS fills in: a queue or an ARN, another address, or a name."""
            if key.endswith("_ID"):
                return "?" * 55
            if key.endswith(("QUEUE_URL", "_ARN")):
                return "?" * 135
            return "?" * (110 if key.endswith(("_URL", "_ENDPOINT", "_ISSUER")) else 75)

        # Each is as long as it may be, or else longer than any that is likely.
        lengths = {"AllowedOrigins": 500, "StripeSecretArn": 120, "MailSender": 60}
        lengths |= {"PremiumFixed": 100, "OidcScopes": 250, "OidcIssuer": 77}
        for it in (
            "ClientId",
            "Audience",
            "SubjectClaim",
            "RoleClaim",
            "EmailClaim",
            "ServiceScope",
        ):
            lengths[f"Oidc{it}"] = 50
        stack = Translated(**{name: "?" * length for name, length in lengths.items()}, **CAPTCHA)
        for name, function in stack.of_type(FUNCTION).items():
            variables = function["Environment"]["Variables"].items()
            filled = {key: unknown(key) if isinstance(it, dict) else it for key, it in variables}
            # Lambda measures them as JSON without spaces.
            self.assertLess(len(json.dumps(filled, separators=(",", ":"))), 4096, name)

    def test_a_queue_is_left_blank_only_for_a_function_that_may_not_send_to_it(self) -> None:
        addresses = build.template()["Globals"]["Function"]["Environment"]["Variables"]
        for name, function in DEFAULT.of_type(FUNCTION).items():
            for key, value in function["Environment"]["Variables"].items():
                if key.endswith("_QUEUE_URL") and allowed(f"{name}Role", addresses[key]["Ref"]):
                    self.assertEqual(value, addresses[key], name)

    def test_the_released_code_finds_its_queues_in_the_middle_of_an_update(self) -> None:
        released = ("COMMAND", "SALE", "TIMER", "ERRAND", "NEWS", "PARCEL", "WEBHOOK", "CHORE")
        for name, function in DEFAULT.of_type(FUNCTION).items():
            for queue in released:
                self.assertIn(f"{queue}_QUEUE_URL", function["Environment"]["Variables"], name)

    def test_no_invoice_is_written_before_the_stream_is_read_for_it(self) -> None:
        self.assertIn("DispatchMapping", DEFAULT.needs(DEFAULT.resources["InvoicerMapping"]))

    def test_the_ledger_its_users_and_its_pictures_outlive_the_stack(self) -> None:
        for name in ("Ledger", "UserPool", "StaffGroup", "SellerGroup", "Pictures"):
            self.assertEqual(DEFAULT.resources[name]["DeletionPolicy"], "RetainExceptOnCreate")
            self.assertEqual(DEFAULT.resources[name]["UpdateReplacePolicy"], "Retain")
        recovery = DEFAULT["Ledger"]["PointInTimeRecoverySpecification"]
        self.assertTrue(recovery["PointInTimeRecoveryEnabled"])

    def test_an_existing_ledger_replaces_the_stacks_own_everywhere(self) -> None:
        stack = Translated(ExistingLedger=STREAM)
        self.assertNotIn(
            "Ledger", stack.needs([stack.resources, stack.outputs]) | set(stack.resources)
        )
        for reader in ("Fanout", "Dispatch"):
            self.assertEqual(stack[f"{reader}Mapping"]["EventSourceArn"], STREAM)

    def test_only_a_restored_ledger_has_stripe_searched_for_forgotten_payments(self) -> None:
        for stack, expected in [(DEFAULT, "false"), (Translated(ExistingLedger=STREAM), "true")]:
            for function in ("SettleFunction", "RepairFunction"):
                variables = stack[function]["Environment"]["Variables"]
                self.assertEqual(variables["RESTORED_LEDGER"], expected)

    def test_two_stacks_share_no_name(self) -> None:
        for name, resource in DEFAULT.resources.items():
            for key, value in resource.get("Properties", {}).items():
                if key in ("Name", "AlarmName", "DashboardName") and name != "ResourceServer":
                    self.assertIn("AWS::StackName", json.dumps(value), name)

    def test_cognito_sends_through_the_identity_that_was_verified(self) -> None:
        def sending(**parameters: str) -> Any:
            stack = Translated(MailSender="bids@example.com", **parameters)
            return stack["UserPool"]["EmailConfiguration"]

        domain = "arn:aws:ses:us-east-1:123456789012:identity/example.com"
        through_ses = {"EmailSendingAccount": "DEVELOPER", "From": "bids@example.com"}
        self.assertEqual(sending(CognitoMailIdentity=domain), through_ses | {"SourceArn": domain})
        self.assertIn(":identity/${MailSender}", sending()["SourceArn"]["Fn::Sub"])
        for own in (sending(CognitoMailIdentity="none"), DEFAULT["UserPool"]["EmailConfiguration"]):
            self.assertEqual(own, {"EmailSendingAccount": "COGNITO_DEFAULT"})

    def test_the_pool_issues_tokens_under_the_name_that_the_functions_expect(self) -> None:
        self.assertEqual(DEFAULT["UserPool"]["IssuerConfiguration"], {"Type": "ORIGINAL"})
        issuer = DEFAULT["ApiFunction"]["Environment"]["Variables"]["OIDC_ISSUER"]["Fn::Sub"]
        self.assertTrue(issuer.startswith("https://cognito-idp."), issuer)

    def test_every_log_expires(self) -> None:
        self.assertEqual(DEFAULT["Logs"]["RetentionInDays"], 30)
        for name, function in DEFAULT.of_type(FUNCTION).items():
            self.assertEqual(function["LoggingConfig"]["LogGroup"], {"Ref": "Logs"}, name)
