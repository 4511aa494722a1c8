"""What each role may do."""

import re
from typing import Any
from unittest import TestCase

from ..translated import Translated
from .stacks import (
    CAPTCHA_SECRET,
    DEFAULT,
    DOMAIN,
    GUARDED,
    SECRET,
    SELLING,
    allowed,
    listed,
    statements,
)


def arn(resource: str) -> dict[str, list[str]]:
    return {"Fn::GetAtt": [resource, "Arn"]}


def grants(stack: Translated, service: str) -> dict[str, Any]:
    """The statement that each role has for the service, if it has one."""
    return {
        role: it
        for role in stack.of_type("AWS::IAM::Role")
        for it in statements(role, stack)
        if listed(it["Action"])[0].startswith(f"{service}:")
    }


class Permissions(TestCase):
    def test_no_role_reaches_outside_the_stack_except_to_log(self) -> None:
        for name, role in DEFAULT.of_type("AWS::IAM::Role").items():
            for policy in role.get("ManagedPolicyArns", []):
                self.assertTrue(policy.endswith("/AWSLambdaBasicExecutionRole"), name)
            for statement in statements(name):
                # It takes no resource, and shows only names.
                if statement["Action"] == "dynamodb:ListStreams":
                    continue
                for resource in listed(statement["Resource"]):
                    # A role cannot refer to its own function, which already refers to the role.
                    if name == "SequencerFunctionRole" and "function:" in str(resource):
                        self.assertRegex(str(resource), r":\$\{AWS::StackName\}-sequencer'\}$")
                        continue
                    self.assertTrue(DEFAULT.needs(resource), f"{name} may use {resource}")

    def test_only_seven_roles_write_to_the_ledger_and_none_deletes(self) -> None:
        roles = DEFAULT.of_type("AWS::IAM::Role")
        writes = {
            (role, action)
            for role in roles
            for action in allowed(role, "Ledger")
            if re.search(r"Put|Update|Delete|Write|\*", action)
        }
        writers = ("Api", "Join", "Sequencer", "SaleSequencer", "Settle", "Cataloguer", "Invoicer")
        self.assertEqual(writes, {(f"{it}FunctionRole", "dynamodb:PutItem") for it in writers})

    def test_whoever_queues_a_webhook_may(self) -> None:
        """No test on the emulator sends one, since it would have to leave the machine."""
        roles = DEFAULT.of_type("AWS::IAM::Role")
        senders = {it for it in roles if "sqs:SendMessage*" in allowed(it, "WebhookQueue")}
        self.assertEqual(senders, {f"{it}FunctionRole" for it in ("Api", "Notify", "Courier")})

    def test_settle_writes_nothing_but_profiles_and_join_nothing_but_entrants(self) -> None:
        for function, prefix in [("Settle", "person#*"), ("Join", "entrant#*")]:
            role = statements(f"{function}FunctionRole")
            puts = [it for it in role if "dynamodb:PutItem" in listed(it["Action"])]
            [put] = [it for it in puts if "Ledger" in DEFAULT.needs(it["Resource"])]
            keys = put["Condition"]["ForAllValues:StringLike"]["dynamodb:LeadingKeys"]
            self.assertEqual(keys, [prefix])

    def test_only_the_api_settle_and_repair_read_stripes_keys(self) -> None:
        self.assertEqual(grants(DEFAULT, "secretsmanager"), {})
        readers = grants(SELLING, "secretsmanager")
        self.assertEqual(set(readers), {f"{it}FunctionRole" for it in ("Api", "Settle", "Repair")})
        for statement in readers.values():
            self.assertEqual(listed(statement["Action"]), ["secretsmanager:GetSecretValue"])
            self.assertEqual(statement["Resource"], SECRET)

    def test_only_the_join_function_reads_turnstiles_key(self) -> None:
        [(role, statement)] = grants(GUARDED, "secretsmanager").items()
        self.assertEqual((role, statement["Resource"]), ("JoinFunctionRole", CAPTCHA_SECRET))

    def test_only_what_the_cleaner_writes_is_served_and_only_by_the_distribution(self) -> None:
        def reaching(statement: Any) -> list[str]:
            return [
                it["Fn::Sub"].removeprefix("${Pictures.Arn}/")
                for it in listed(statement["Resource"])
            ]

        self.assertEqual(
            set(DEFAULT["Pictures"]["PublicAccessBlockConfiguration"].values()), {True}
        )
        writes = {
            role: reaching(it)
            for role in grants(DEFAULT, "s3")
            for it in statements(role)
            if "s3:PutObject" in listed(it["Action"])
        }
        copies = "v1/pictures/*/*"
        self.assertEqual(
            writes,
            {"ApiFunctionRole": ["uploads/*"], "CleanerFunctionRole": [copies, "refusals/*"]},
        )
        self.assertEqual(set(grants(DEFAULT, "s3")), set(writes))
        for role in writes:
            self.assertIn("s3:ListBucket", allowed(role, "Pictures"))
        [reading] = DEFAULT["PicturePolicy"]["PolicyDocument"]["Statement"]
        self.assertEqual(reading["Principal"], {"Service": "cloudfront.amazonaws.com"})
        self.assertEqual((reading["Action"], reaching(reading)), ("s3:GetObject", [copies]))
        self.assertEqual(DEFAULT.needs(reading["Condition"]), {"Distribution"})

    def test_only_uploads_expire_and_not_before_their_messages(self) -> None:
        [rule] = DEFAULT["Pictures"]["LifecycleConfiguration"]["Rules"]
        self.assertEqual(rule["Prefix"], "uploads/")
        kept = DEFAULT["PictureDeadLetters"]["MessageRetentionPeriod"]
        self.assertGreater(rule["ExpirationInDays"] * 86_400, kept)

    def test_only_the_delivery_function_sends_mail_and_only_from_the_sender(self) -> None:
        self.assertEqual(grants(DEFAULT, "ses"), {})
        [(role, statement)] = grants(SELLING, "ses").items()
        self.assertEqual(role, "CourierFunctionRole")
        bare_or_named = ["bids@example.com", {"Fn::Sub": "* <${MailSender}>"}]
        self.assertEqual(statement["Condition"], {"StringLike": {"ses:FromAddress": bare_or_named}})

    def test_only_the_api_changes_the_pools_groups(self) -> None:
        self.assertEqual(set(grants(DEFAULT, "cognito-idp")), {"ApiFunctionRole"})
        self.assertEqual(grants(Translated(OidcIssuer="https://example.com"), "cognito-idp"), {})

    def test_only_a_client_with_a_secret_gets_the_service_scope(self) -> None:
        scope = DEFAULT["ApiFunction"]["Environment"]["Variables"]["OIDC_SERVICE_SCOPE"]
        clients = DEFAULT.of_type("AWS::Cognito::UserPoolClient").values()
        [client] = [it for it in clients if scope in it["AllowedOAuthScopes"]]
        self.assertTrue(client["GenerateSecret"])
        self.assertEqual(client["AllowedOAuthFlows"], ["client_credentials"])

    def test_scheduler_can_deliver_the_timers_schedules(self) -> None:
        [trust] = DEFAULT["SchedulerRole"]["AssumeRolePolicyDocument"]["Statement"]
        self.assertEqual(trust["Principal"], {"Service": "scheduler.amazonaws.com"})
        self.assertEqual(trust["Condition"]["StringEquals"]["aws:SourceArn"], arn("ScheduleGroup"))
        self.assertEqual(allowed("SchedulerRole", "TimerQueue"), {"sqs:SendMessage"})
        self.assertEqual(allowed("TimerFunctionRole", "SchedulerRole"), {"iam:PassRole"})

    def test_the_heartbeat_goes_in_as_bids_do_whatever_the_domain(self) -> None:
        def address(stack: Translated) -> Any:
            return stack["TimerFunction"]["Environment"]["Variables"]["PUBLIC_URL"]

        self.assertEqual(DEFAULT.needs(address(DEFAULT)), {"Distribution"})
        self.assertEqual(address(Translated(**DOMAIN)), address(DEFAULT))
        self.assertEqual(DEFAULT.needs(address(Translated(CloudFront="false"))), {"RestApi"})
        sending = {"dynamodb:Query", "dynamodb:UpdateItem"}
        self.assertEqual(allowed("TimerFunctionRole", "Working"), sending)

    def test_each_gateway_may_invoke_its_functions(self) -> None:
        granted = {
            (*DEFAULT.needs(it["SourceArn"]), it["FunctionName"]["Ref"])
            for it in DEFAULT.of_type("AWS::Lambda::Permission").values()
            if it["Principal"] == "apigateway.amazonaws.com"
        }
        rest = {("RestApi", f"{it}Function") for it in ("Api", "Bid", "Join")}
        self.assertEqual(granted, rest | {("SocketApi", "SocketFunction")})
