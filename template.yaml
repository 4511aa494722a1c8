AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Outcry, a backend for real-time auctions and flash sales

Metadata:
  cfn-lint:
    # It warns that YAML's merge keys must be expanded before CloudFormation sees them. SAM does that.
    config: { ignore_checks: [W1100] }

# Counts are strings with a pattern, since a Number may have a fraction, which no function could read.
Parameters:
  SoftCloseSeconds:
    <<: &seconds
      Type: String
      AllowedPattern: ^([2-9]|[1-9]\d{1,8})$
      ConstraintDescription: must be a whole number from 2 to 999999999
    Default: 120
    Description: A bid this near the end of an auction extends it.
  OpenListing:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Let anyone who is signed in list an item, without the seller role.
  ReminderSeconds:
    <<: *seconds
    Default: 900
    Description: How long before the end bidders and watchers are told that it is near.
  PremiumBasisPoints:
    Type: String
    Default: 0
    AllowedPattern: ^(\d{1,4}|10000)$
    ConstraintDescription: must be a whole number from 0 to 10000, such as 1250 for 12.5%
    Description: The buyer's premium in hundredths of a percent, unless a listing sets its own.
  PremiumFixed:
    Type: String
    Default: ""
    AllowedPattern: ^$|^[A-Z]{3}:\d{1,12}(,[A-Z]{3}:\d{1,12})*$
    Description: The premium's fixed part in each currency's minor units, such as USD:200,JPY:300.
  PaymentSeconds:
    <<: *seconds
    Default: 259200
    Description: How long a buyer has to pay.
  SecondChance:
    Type: String
    Default: automatic
    AllowedValues: [automatic, staff, "off"]
    Description: Whether an unpaid lot is offered to the next bidder at once, when staff say so, or never.
  OfferSeconds:
    <<: *seconds
    Default: 172800
    Description: How long a second-chance offer stands.
  StripeSecretArn:
    Type: String
    Default: ""
    AllowedPattern: &secret-arn ^$|^arn:[\w-]+:secretsmanager:[\w-]+:\d{12}:secret:[\w/+=.@-]+-[A-Za-z0-9]{6}$
    Description: >-
      The full ARN of a secret that holds {"apiKey": "...", "webhookSecret": "..."}.
      Leave empty to report payments through the API instead.
  RequireCard:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Refuse bids from anyone who has not saved a card. Needs StripeSecretArn.
  MailSender:
    Type: String
    Default: ""
    AllowedPattern: ^$|^[^@\s<>]+@[^@\s<>]+$
    Description: The address that mail comes from, verified in SES in this Region. Leave empty to send none.
  CognitoMailIdentity:
    Type: String
    Default: ""
    AllowedPattern: ^$|^none$|^arn:[\w-]+:ses:[\w-]+:\d{12}:identity/\S+$
    ConstraintDescription: must be empty, none, or the ARN of an SES identity
    Description: >-
      The SES identity that sign-up codes are sent through, if it is not MailSender itself but its domain.
      Give none to keep Cognito's own sender, which stops at 50 mails a day.
  TurnstileSiteKey:
    Type: String
    Default: ""
    AllowedPattern: ^[\w-]*$
    Description: Require a Cloudflare Turnstile token, from this site key, of whoever joins a sale.
  TurnstileSecretArn:
    Type: String
    Default: ""
    AllowedPattern: *secret-arn
    Description: The full ARN of a secret that holds that widget's secret key, as plain text.
  WebAclArn:
    Type: String
    Default: ""
    AllowedPattern: ^$|^arn:[\w-]+:wafv2:[\w-]+:\d{12}:regional/webacl/\S+$
    Description: A regional WAF web ACL to put in front of the REST API.
  EdgeWebAclArn:
    Type: String
    Default: ""
    AllowedPattern: ^$|^arn:[\w-]+:wafv2:us-east-1:\d{12}:global/webacl/\S+$
    Description: A global WAF web ACL to put in front of CloudFront.
  CallerRateLimit:
    <<: &rate
      Type: String
      AllowedPattern: ^[1-9]\d{0,8}$
      ConstraintDescription: must be a whole number from 1 to 999999999
    Default: 10
    Description: How many bids or changes one account may send in a second, about one listing or order.
  AllowedOrigins:
    Type: String
    Default: "*"
    MaxLength: 500
    AllowedPattern: ^$|^(\*|https?://[a-z0-9.:-]+)(,https?://[a-z0-9.:-]+)*$
    ConstraintDescription: must be *, or origins in lower case with no path, such as https://a.example,https://b.example
    Description: The other sites whose pages may call the API, with commas between. Stripe's pages lead back only to those that are named. Leave empty for none.
  DomainName:
    Type: String
    Default: ""
    MaxLength: 100
    AllowedPattern: ^$|^([a-z0-9-]+\.)+[a-z0-9-]+$
    Description: Your own name for the stack, such as bids.example.com. Point it at the DomainTarget output.
  CertificateArn:
    Type: String
    Default: ""
    AllowedPattern: ^$|^arn:[\w-]+:acm:us-east-1:\d{12}:certificate/\S+$
    Description: A certificate for that name, in us-east-1 whatever the stack's Region.
  AlarmEmail:
    Type: String
    Default: ""
    AllowedPattern: ^$|^[^@\s]+@[^@\s]+$
    Description: Mail the alarms to this address. AdminEmail gets them unless this is given.
  ExistingLedger:
    Type: String
    Default: ""
    AllowedPattern: ^$|^arn:[\w-]+:dynamodb:[\w-]+:\d{12}:table/[\w.-]+/stream/\S+$
    Description: The stream ARN of a restored or retained ledger, to use in place of the stack's own.
  FullMemory:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: >-
      Give the busiest functions up to 1,769 MB, and so a whole processor. Some new accounts refuse
      more than 512 MB. StormCapacity implies it.
  StormCapacity:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: >-
      Pre-warm the working table and reserve concurrency for thousands of bids or joins a second.
      Needs a Lambda concurrency quota of 1,000. Pre-warming is charged once and cannot be undone,
      and pollers that are kept ready are charged by the hour.
  PushBudget:
    <<: *rate
    Default: 3500
    Description: Socket pushes a second for the whole stack. They share API Gateway's quota with bids.
  CloudFront:
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
    Description: >-
      Serve the page, the API and sockets from one address, and cache ticks. Set it to false while
      AWS has not verified a new account.
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 7, 14, 30, 60, 90, 180, 365, 731, 3653]
    Description: How long the functions' logs are kept.
  AdminEmail:
    Type: String
    Default: ""
    AllowedPattern: ^$|^[^@\s]+@[^@\s]+$
    Description: Invite this address to the stack's own user pool as the first staff user.
  OidcIssuer:
    Type: String
    Default: ""
    # Loopback is for an issuer beside the local stack.
    AllowedPattern: ^$|^https://\S+$|^http://127\.0\.0\.1:\d+(/\S*)?$
    Description: Your own issuer, exactly as its tokens spell it. Leave empty to get a Cognito user pool.
  OidcClientId:
    Type: String
    Default: ""
    Description: The public PKCE client that the page signs in with at your own issuer.
  OidcAudience:
    Type: String
    Default: ""
    Description: The audience of your own issuer's tokens.
  OidcScopes:
    Type: String
    Default: ""
    MaxLength: 250
    AllowedPattern: ^$|^(\S+ )*openid( \S+)*$
    ConstraintDescription: must be scopes with spaces between, of which one is openid
    Description: The scopes that the page asks your own issuer for. Leave empty for the usual ones.
  OidcSubjectClaim:
    Type: String
    Default: ""
    Description: The claim that holds a person's id. Leave empty for sub, which then must not be a mail address.
  OidcRoleClaim:
    Type: String
    Default: cognito:groups
    Description: The claim that lists a caller's roles.
  OidcEmailClaim:
    Type: String
    Default: email
    Description: The claim that holds a caller's email address.
  OidcServiceScope:
    Type: String
    Default: ""
    AllowedPattern: ^\S*$
    Description: The scope that gives your own issuer's tokens the service role. Leave empty to use roles alone.
  ActForCustomers:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Let your own systems bid and buy for any customer, with the scope outcry/customers.
  LocalEndpoint:
    Type: String
    Default: ""
    AllowedPattern: ^$|^http://[^/]+$
    Description: The emulator's address, set by `make dev`. Leave empty on AWS.

Rules:
  OwnIssuerIsComplete:
    RuleCondition: !Not [!Equals [!Ref OidcIssuer, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref OidcClientId, ""]]
        AssertDescription: OidcIssuer needs OidcClientId.
      - Assert: !Not [!Equals [!Ref OidcAudience, ""]]
        AssertDescription: OidcIssuer needs OidcAudience.
      - Assert: !Equals [!Ref AdminEmail, ""]
        AssertDescription: With OidcIssuer, grant the staff role at your issuer and leave AdminEmail empty.
  CardsNeedStripe:
    RuleCondition: !Equals [!Ref RequireCard, "true"]
    Assertions:
      - Assert: !Not [!Equals [!Ref StripeSecretArn, ""]]
        AssertDescription: RequireCard needs StripeSecretArn.
  TurnstileNeedsItsSecret:
    RuleCondition: !Not [!Equals [!Ref TurnstileSiteKey, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref TurnstileSecretArn, ""]]
        AssertDescription: TurnstileSiteKey needs TurnstileSecretArn.
  TurnstileNeedsItsSiteKey:
    RuleCondition: !Not [!Equals [!Ref TurnstileSecretArn, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref TurnstileSiteKey, ""]]
        AssertDescription: TurnstileSecretArn needs TurnstileSiteKey.
  EdgeWebAclNeedsCloudFront:
    RuleCondition: !Not [!Equals [!Ref EdgeWebAclArn, ""]]
    Assertions:
      - Assert: !Equals [!Ref CloudFront, "true"]
        AssertDescription: EdgeWebAclArn needs CloudFront.
  DomainIsComplete:
    RuleCondition: !Not [!Equals [!Ref DomainName, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref CertificateArn, ""]]
        AssertDescription: DomainName needs CertificateArn.
      - Assert: !Equals [!Ref CloudFront, "true"]
        AssertDescription: DomainName needs CloudFront.

Conditions:
  IsLocal: !Not [!Equals [!Ref LocalEndpoint, ""]]
  ForStorms: !Equals [!Ref StormCapacity, "true"]
  NotForStorms: !Not [!Condition ForStorms]
  HasFullMemory: !Or [!Condition ForStorms, !Equals [!Ref FullMemory, "true"]]
  HasCloudFront: !And [!Equals [!Ref CloudFront, "true"], !Not [!Condition IsLocal]]
  HasDomain: !And [!Not [!Equals [!Ref DomainName, ""]], !Not [!Equals [!Ref CertificateArn, ""]]]
  HasOwnLedger: !Equals [!Ref ExistingLedger, ""]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  MailsAlarms: !Or [!Condition HasAlarmEmail, !Not [!Equals [!Ref AdminEmail, ""]]]
  HasStripe: !Not [!Equals [!Ref StripeSecretArn, ""]]
  HasTurnstile: !Not [!Equals [!Ref TurnstileSecretArn, ""]]
  HasWebAcl: !Not [!Equals [!Ref WebAclArn, ""]]
  HasEdgeWebAcl: !Not [!Equals [!Ref EdgeWebAclArn, ""]]
  HasMail: !Not [!Equals [!Ref MailSender, ""]]
  CognitoUsesSes: !And [!Condition HasMail, !Not [!Equals [!Ref CognitoMailIdentity, none]]]
  HasCognitoMailIdentity: !Not [!Equals [!Ref CognitoMailIdentity, ""]]
  AdmitsAgents: !Equals [!Ref ActForCustomers, "true"]
  HasUserPool: !Equals [!Ref OidcIssuer, ""]
  HasAdmin: !And [!Condition HasUserPool, !Not [!Equals [!Ref AdminEmail, ""]]]

Globals:
  Function:
    Runtime: provided.al2023
    Architectures: [x86_64]
    Handler: bootstrap
    # The most that every account allows.
    MemorySize: 512
    Timeout: 10
    LoggingConfig:
      LogGroup: !Ref Logs
    Environment:
      # The settings, and the addresses that more than one binary reads. A name grants nothing; the roles do that.
      # A released name keeps its spelling: an update changes a function's variables before its code.
      Variables:
        STACK_NAME: !Ref AWS::StackName
        # The slash leaves something to select even when the parameter is empty.
        LEDGER_TABLE: &ledger-name !If [HasOwnLedger, !Ref Ledger, !Select [1, !Split [/, !Sub "${ExistingLedger}/"]]]
        WORKING_TABLE: !Ref Working
        COMMAND_QUEUE_URL: !Ref CommandQueue
        SALE_QUEUE_URL: !Ref SaleQueue
        TIMER_QUEUE_URL: !Ref TimerQueue
        INVOICE_QUEUE_URL: !Ref InvoiceQueue
        ERRAND_QUEUE_URL: !Ref ErrandQueue
        NEWS_QUEUE_URL: !Ref NewsQueue
        PARCEL_QUEUE_URL: !Ref ParcelQueue
        WEBHOOK_QUEUE_URL: !Ref WebhookQueue
        CHORE_QUEUE_URL: !Ref ChoreQueue
        STRIPE_SECRET_ARN: !Ref StripeSecretArn
        STRIPE_URL: !If [IsLocal, !Sub "${LocalEndpoint}/_stripe", "https://api.stripe.com"]
        PAYMENT_SECONDS: !Ref PaymentSeconds
        OFFER_SECONDS: !Ref OfferSeconds
        SECOND_CHANCE: !Ref SecondChance
        REMINDER_SECONDS: !Ref ReminderSeconds
        OPEN_LISTING: !Ref OpenListing
        PUSH_BUDGET: !Ref PushBudget
        PUBLIC_URL: &public-url !If
          - HasCloudFront
          - !Sub ["https://${host}", &host { host: !If [HasDomain, !Ref DomainName, !GetAtt Distribution.DomainName] }]
          - &gateway-url !If
            - IsLocal
            - !Sub ${LocalEndpoint}/_aws/execute-api/${RestApi}/prod
            - !Sub https://${RestApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}/prod
        TURNSTILE_SITE_KEY: !Ref TurnstileSiteKey
        TURNSTILE_URL: !If
          - IsLocal
          - !Sub ${LocalEndpoint}/_turnstile
          - https://challenges.cloudflare.com/turnstile/v0/siteverify
        REQUIRE_CARD: !Ref RequireCard
        PREMIUM_BASIS_POINTS: !Ref PremiumBasisPoints
        PREMIUM_FIXED: !Ref PremiumFixed
        SOFT_CLOSE_SECONDS: !Ref SoftCloseSeconds
        LIVE_URL: !If
          - HasCloudFront
          - /v1/auctions/{id}/live
          - &gateway-live-url !If
            - IsLocal
            - !Join ["ws:", !Split ["http:", !Sub "${LocalEndpoint}/_aws/execute-api/${SocketApi}/prod?auction={id}"]]
            - !Sub wss://${SocketApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}/prod?auction={id}
        OIDC_CLIENT_ID: !If [HasUserPool, !Ref SiteClient, !Ref OidcClientId]
        CALLER_RATE_LIMIT: !Ref CallerRateLimit
        JOIN_WARMERS: !If [ForStorms, "160", "0"]
        MAIL_SENDER: !Ref MailSender
        OIDC_ISSUER: !If
          - HasUserPool
          - !Sub https://cognito-idp.${AWS::Region}.${AWS::URLSuffix}/${UserPool}
          - !Ref OidcIssuer
        OIDC_DISCOVERY_URL: !If
          - HasUserPool
          - !If
            - IsLocal
            - !Sub ${LocalEndpoint}/${UserPool}/.well-known/openid-configuration
            - !Sub https://cognito-idp.${AWS::Region}.${AWS::URLSuffix}/${UserPool}/.well-known/openid-configuration
          # Some issuers end in a slash, which must not be doubled.
          - !Join [/.well-known, !Split [//.well-known, !Sub "${OidcIssuer}/.well-known/openid-configuration"]]
        OIDC_AUDIENCE: !If [HasUserPool, !Ref SiteClient, !Ref OidcAudience]
        OIDC_SERVICE_CLIENT_ID: !If [HasUserPool, !Ref ServiceClient, ""]
        OIDC_SERVICE_SCOPE: !If [HasUserPool, outcry/service, !Ref OidcServiceScope]
        OIDC_SCOPES: !If [HasUserPool, "", !Ref OidcScopes]
        OIDC_SUBJECT_CLAIM: !Ref OidcSubjectClaim
        ACT_FOR_CUSTOMERS: !Ref ActForCustomers
        OIDC_ROLE_CLAIM: !Ref OidcRoleClaim
        OIDC_EMAIL_CLAIM: !Ref OidcEmailClaim
        # `sam local invoke` can set only the variables that are declared here.
        AWS_ENDPOINT_URL: !If [IsLocal, !Ref LocalEndpoint, !Ref AWS::NoValue]
        AWS_EC2_METADATA_DISABLED: "true"

Resources:
  # ── Storm capacity: a check that the account has room for it ─────────────────────────────────────

  # The functions need the working table, so they reserve their concurrency only after it has been
  # warmed and charged for. The table waits for this, which fails first if they could not.
  StormCheck:
    Type: Custom::StormCheck
    Condition: ForStorms
    Properties:
      ServiceToken: !GetAtt StormCheckFunction.Arn
      ServiceTimeout: 120
      StackName: !Ref AWS::StackName
      Reservations:
        bid: &bid-reservation 650
        sequencer: &sequencer-reservation 40
        sale-sequencer: &sale-sequencer-reservation 10
        fanout: &fanout-reservation 10
        push: &push-reservation 40
        dispatch: &dispatch-reservation 10
        timer: &timer-reservation 70

  # Inline, so that a stack without storm capacity has nothing more to build or upload.
  StormCheckFunction:
    Type: AWS::Lambda::Function
    Condition: ForStorms
    Properties:
      Description: Refuses StormCapacity on an account that lacks the concurrency for it
      Runtime: python3.13
      Handler: index.handle
      Timeout: 60
      Role: !GetAtt StormCheckRole.Arn
      LoggingConfig: { LogGroup: !Ref Logs }
      Code:
        ZipFile: |
          import json
          from urllib.request import Request, urlopen

          import boto3

          ALWAYS_UNRESERVED = 100

          def check(stack: str, reservations: dict[str, str]) -> None:
              client = boto3.client("lambda")
              room = client.get_account_settings()["AccountLimit"]["UnreservedConcurrentExecutions"]
              for name in reservations:
                  try:
                      held = client.get_function_concurrency(FunctionName=f"{stack}-{name}")
                      room += held.get("ReservedConcurrentExecutions", 0)
                  except client.exceptions.ResourceNotFoundException:
                      pass
              needed = sum(map(int, reservations.values())) + ALWAYS_UNRESERVED
              if room < needed:
                  raise RuntimeError(
                      f"StormCapacity needs {needed} of Lambda's concurrent executions, and this account has "
                      f"{room} to spare. Ask AWS to raise that quota. The table has not been warmed."
                  )

          def handle(event: dict, context: object) -> None:
              reply = {name: event[name] for name in ("StackId", "RequestId", "LogicalResourceId")}
              reply |= {"Status": "SUCCESS", "PhysicalResourceId": "storm-check"}
              given = event["ResourceProperties"]
              try:
                  if event["RequestType"] != "Delete":
                      check(given["StackName"], given["Reservations"])
              except Exception as error:
                  reply |= {"Status": "FAILED", "Reason": str(error)}
              # The address is signed for a request with no media type.
              urlopen(Request(event["ResponseURL"], json.dumps(reply).encode(), {"Content-Type": ""}, method="PUT"))

  StormCheckRole:
    Type: AWS::IAM::Role
    Condition: ForStorms
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: sts:AssumeRole, Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns: [!Sub "arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole"]
      Policies:
        - PolicyName: ReadConcurrency
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - { Effect: Allow, Action: lambda:GetAccountSettings, Resource: "*" }
              - Effect: Allow
                Action: lambda:GetFunctionConcurrency
                Resource: !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-*

  # ── Storage ──────────────────────────────────────────────────────────────────────────────────────

  Ledger:
    Type: AWS::DynamoDB::Table
    Condition: HasOwnLedger
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true }
      StreamSpecification: { StreamViewType: NEW_AND_OLD_IMAGES }
      AttributeDefinitions:
        - { AttributeName: pk, AttributeType: S }
        - { AttributeName: sk, AttributeType: S }
        - { AttributeName: duePk, AttributeType: S }
        - { AttributeName: dueSk, AttributeType: S }
        - { AttributeName: statusPk, AttributeType: S }
        - { AttributeName: statusSk, AttributeType: S }
        - { AttributeName: sellerPk, AttributeType: S }
        - { AttributeName: sellerSk, AttributeType: S }
        - { AttributeName: buyerPk, AttributeType: S }
        - { AttributeName: buyerSk, AttributeType: S }
      KeySchema:
        - { AttributeName: pk, KeyType: HASH }
        - { AttributeName: sk, KeyType: RANGE }
      # Keys only, so a bid that moves just the price writes to no index.
      GlobalSecondaryIndexes:
        - IndexName: due
          Projection: { ProjectionType: KEYS_ONLY }
          KeySchema:
            - { AttributeName: duePk, KeyType: HASH }
            - { AttributeName: dueSk, KeyType: RANGE }
        - IndexName: status
          Projection: { ProjectionType: KEYS_ONLY }
          KeySchema:
            - { AttributeName: statusPk, KeyType: HASH }
            - { AttributeName: statusSk, KeyType: RANGE }
        - IndexName: seller
          Projection: { ProjectionType: KEYS_ONLY }
          KeySchema:
            - { AttributeName: sellerPk, KeyType: HASH }
            - { AttributeName: sellerSk, KeyType: RANGE }
        - IndexName: buyer
          Projection: { ProjectionType: KEYS_ONLY }
          KeySchema:
            - { AttributeName: buyerPk, KeyType: HASH }
            - { AttributeName: buyerSk, KeyType: RANGE }

  # Receipts, parked bids and joins, sockets and inboxes: heavy traffic that must stay out of the ledger's stream.
  Working:
    Type: AWS::DynamoDB::Table
    Properties:
      # The tag makes the table wait for the check. `DependsOn` cannot name what may not exist.
      Tags: !If [ForStorms, [{ Key: warmed-after, Value: !Ref StormCheck }], !Ref AWS::NoValue]
      BillingMode: PAY_PER_REQUEST
      TimeToLiveSpecification: { AttributeName: expires, Enabled: true }
      WarmThroughput: !If
        - ForStorms
        - { WriteUnitsPerSecond: 40000, ReadUnitsPerSecond: 40000 }
        - !Ref AWS::NoValue
      AttributeDefinitions:
        - { AttributeName: pk, AttributeType: S }
        - { AttributeName: sk, AttributeType: S }
      KeySchema:
        - { AttributeName: pk, KeyType: HASH }
        - { AttributeName: sk, KeyType: RANGE }

  # Retained with the ledger, whose listings point into it.
  Pictures:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    # S3 tests the queue when it is told of it.
    DependsOn: [PictureQueuePolicy]
    Properties:
      NotificationConfiguration:
        QueueConfigurations:
          - Event: s3:ObjectCreated:*
            Queue: !GetAtt PictureQueue.Arn
            Filter: { S3Key: { Rules: [{ Name: prefix, Value: uploads/ }] } }
      # An upload outlasts any message about it.
      LifecycleConfiguration:
        Rules: [{ Status: Enabled, Prefix: uploads/, ExpirationInDays: 15 }]
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      # The form's signature admits an upload, whichever page posts it.
      CorsConfiguration:
        CorsRules: [{ AllowedMethods: [POST], AllowedOrigins: ["*"], AllowedHeaders: ["*"] }]

  # One group, so that one query follows a bid through every function.
  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  # ── Requests: gateway → api ──────────────────────────────────────────────────────────────────────

  RestApi:
    Type: AWS::Serverless::Api
    Properties:
      # The alarms find its metrics by this name.
      Name: !Ref AWS::StackName
      StageName: prod
      EndpointConfiguration: { Type: REGIONAL }
      OpenApiVersion: 3.0.1
      # The gateway decodes any other body as UTF-8, which would spoil a workbook or Windows text.
      # Clients send those under many media types. Replies are all text, and pass as they are.
      BinaryMediaTypes: ["*~1*"]
      # CloudFront compresses only on the paths that it caches. A verdict is smaller than this.
      MinimumCompressionSize: 2048
      # A waiting bid holds concurrency that the sequencer needs, so the excess is shed here. The
      # defaults are what a new table takes, and fit the Regions whose gateway allows 2,500 and 1,250.
      MethodSettings:
        - ResourcePath: /~1v1~1auctions~1{id}~1bids
          HttpMethod: POST
          ThrottlingRateLimit: !If [ForStorms, 6400, 1500]
          ThrottlingBurstLimit: !If [ForStorms, 3000, 800]
        # Below the account's own limit, so that a crowd leaves room for everyone else.
        - ResourcePath: /~1v1~1sales~1{id}~1line
          HttpMethod: POST
          ThrottlingRateLimit: !If [ForStorms, 8000, 2000]
          ThrottlingBurstLimit: !If [ForStorms, 4500, 1250]
      # The gateway's own refusals look like the router's.
      GatewayResponses:
        # A 503 and not a 429, which CloudFront never keeps: each follower of a throttled tick would
        # come through to the gateway, and keep it throttled.
        THROTTLED:
          StatusCode: 503
          ResponseParameters: &retry-later
            Headers:
              Content-Type: "'application/problem+json'"
              Retry-After: "'1'"
              # A browser that was asking for the page itself then asks again.
              Refresh: "'3'"
              # CloudFront heeds this only on the paths that it caches.
              Cache-Control: "'max-age=1'"
              Access-Control-Allow-Origin: "'*'"
              Access-Control-Expose-Headers: "'Retry-After'"
          ResponseTemplates:
            application/json: >-
              {"status": 503, "title": "Service Unavailable", "code": "overloaded",
              "detail": "Too many requests are arriving. Send this one again."}
        # The gateway reports a throttled function as a 500, like any other failed integration.
        # Idempotency keys make all of them safe to retry.
        DEFAULT_5XX:
          StatusCode: 503
          ResponseParameters: *retry-later
          ResponseTemplates:
            application/json: >-
              {"status": 503, "title": "Service Unavailable", "code": "unavailable",
              "detail": "The service is busy or did not answer. Send the request again."}
        DEFAULT_4XX:
          ResponseParameters:
            Headers:
              Content-Type: "'application/problem+json'"
              Access-Control-Allow-Origin: "'*'"
          ResponseTemplates:
            application/json: >-
              {"title": "Request Refused", "code": "gateway_refused",
              "detail": $context.error.messageString}
      # Functions are addressed by name. A reference would close a cycle: the function needs the
      # sign-in client, whose callback address needs this API.
      DefinitionBody:
        openapi: 3.0.1
        info: { title: !Ref AWS::StackName, version: "1" }
        paths:
          /: &router
            x-amazon-apigateway-any-method: &to-api-function
              responses: {}
              x-amazon-apigateway-integration:
                type: aws_proxy
                httpMethod: POST
                uri: !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-api/invocations
          # The most specific resource wins, so each one on the way to /bids or /line leads to the router too.
          /{proxy+}: *router
          /v1: *router
          /v1/{proxy+}: *router
          /v1/auctions: *router
          /v1/auctions/{id}: *router
          /v1/auctions/{id}/{proxy+}: *router
          /v1/auctions/{id}/bids/{proxy+}: *router
          /v1/auctions/{id}/bids:
            x-amazon-apigateway-any-method: *to-api-function
            post:
              responses: {}
              x-amazon-apigateway-integration:
                type: aws_proxy
                httpMethod: POST
                uri: !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-bid/invocations
          /v1/sales: *router
          /v1/sales/{id}: *router
          /v1/sales/{id}/{proxy+}: *router
          /v1/sales/{id}/line:
            x-amazon-apigateway-any-method: *to-api-function
            post:
              responses: {}
              x-amazon-apigateway-integration:
                type: aws_proxy
                httpMethod: POST
                uri: !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-join/invocations
          /v1/sales/{id}/line/{proxy+}: *router

  WebAclAssociation:
    Type: AWS::WAFv2::WebACLAssociation
    Condition: HasWebAcl
    Properties:
      WebACLArn: !Ref WebAclArn
      ResourceArn: !Sub
        - arn:${AWS::Partition}:apigateway:${AWS::Region}::/restapis/${RestApi}/stages/${stage}
        - stage: !Ref RestApi.Stage

  ApiFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: api } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-api
      Description: Serves the page and every REST route except placing a bid and joining a line
      CodeUri: functions
      # As long as the gateway waits, and one whole processor: a void or an export reads a whole log.
      Timeout: 29
      MemorySize: &whole-processor !If [HasFullMemory, 1769, 512]
      Environment: &api-settings
        # Lambda takes 4 KB of variables, so a function leaves blank what its routes do not use.
        Variables: &api-variables
          USER_POOL_ID: !If [HasUserPool, !Ref UserPool, ""]
          TURNSTILE_SECRET_ARN: ""
          TIMER_QUEUE_URL: ""
          NEWS_QUEUE_URL: ""
          PARCEL_QUEUE_URL: ""
          CHORE_QUEUE_URL: ""
          PICTURE_BUCKET: !Ref Pictures
          PICTURE_BUCKET_URL: &picture-bucket-url !If
            - IsLocal
            - !Sub ${LocalEndpoint}/${Pictures}
            - !Sub https://${Pictures.RegionalDomainName}
          ALLOWED_ORIGINS: !Ref AllowedOrigins
          AWS_LAMBDA_HTTP_IGNORE_STAGE_IN_PATH: "true"
      Policies:
        - SQSSendMessagePolicy: { QueueName: !GetAtt CommandQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt SaleQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt ErrandQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt WebhookQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt InvoiceQueue.QueueName }
        - Statement:
            - &read-stripe-secret !If
              - HasStripe
              - { Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref StripeSecretArn }
              - !Ref AWS::NoValue
            # For staff to grant roles.
            - !If
              - HasUserPool
              - Effect: Allow
                Action: [cognito-idp:AdminListGroupsForUser, cognito-idp:AdminAddUserToGroup, cognito-idp:AdminRemoveUserFromGroup]
                Resource: !GetAtt UserPool.Arn
              - !Ref AWS::NoValue
            # A form that it signs has this right, so none can write what is served.
            - { Effect: Allow, Action: s3:PutObject, Resource: !Sub "${Pictures.Arn}/uploads/*" }
            # Without the right to list, S3 would answer 403 for an object that is not there.
            - &read-pictures
              Effect: Allow
              Action: [s3:GetObject, s3:ListBucket]
              Resource: [!GetAtt Pictures.Arn, !Sub "${Pictures.Arn}/*"]
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem]
              Resource: &ledger !If [HasOwnLedger, !GetAtt Ledger.Arn, !Select [0, !Split [/stream/, !Ref ExistingLedger]]]
            - Effect: Allow
              Action: dynamodb:Query
              Resource: !Join [/, [*ledger, index/*]]
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:UpdateItem, dynamodb:BatchWriteItem]
              Resource: !GetAtt Working.Arn

  ApiPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref ApiFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${RestApi}/*

  BidFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: api } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-bid
      Description: Takes a bid and waits for its verdict, in concurrency of its own
      CodeUri: functions
      # Memory buys processor time, and a bid makes its calls one after another.
      MemorySize: !If [HasFullMemory, 1024, 512]
      ReservedConcurrentExecutions: !If [ForStorms, *bid-reservation, !Ref AWS::NoValue]
      Environment: *api-settings
      Policies:
        - SQSSendMessagePolicy: { QueueName: !GetAtt CommandQueue.QueueName }
        - Statement:
            # For a slow bid's second turn.
            - { Effect: Allow, Action: lambda:InvokeFunction, Resource: !GetAtt SequencerFunction.Arn }
            - Effect: Allow
              Action: dynamodb:GetItem
              Resource: *ledger
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:UpdateItem, dynamodb:BatchWriteItem]
              Resource: !GetAtt Working.Arn

  BidPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref BidFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${RestApi}/*/POST/v1/auctions/*/bids

  # It has no reserved concurrency: Lambda would allow only ten calls a second for each unit of it.
  JoinFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: api } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-join
      Description: Takes a request to join a sale, behind a throttle of its own
      CodeUri: functions
      MemorySize: *whole-processor
      Environment:
        Variables: { <<: *api-variables, USER_POOL_ID: "", TURNSTILE_SECRET_ARN: !Ref TurnstileSecretArn }
      # Only warming calls are asynchronous, and a late one is of no use.
      EventInvokeConfig: { MaximumEventAgeInSeconds: 60, MaximumRetryAttempts: 0 }
      Policies:
        - SQSSendMessagePolicy: { QueueName: !GetAtt SaleQueue.QueueName }
        - Statement:
            - !If
              - HasTurnstile
              - { Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref TurnstileSecretArn }
              - !Ref AWS::NoValue
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
              Resource: *ledger
            # It notes who has entered a lottery. It changes no sale.
            - Effect: Allow
              Action: dynamodb:PutItem
              Resource: *ledger
              Condition:
                ForAllValues:StringLike: { dynamodb:LeadingKeys: ["entrant#*"] }
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: !GetAtt Working.Arn

  JoinPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref JoinFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${RestApi}/*/POST/v1/sales/*/line

  # ── Ordering: command queue → sequencer ──────────────────────────────────────────────────────────

  CommandQueue:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      DeduplicationScope: messageGroup
      FifoThroughputLimit: perMessageGroupId
      # A crash freezes the auction's group for this long.
      VisibilityTimeout: 4
      MessageRetentionPeriod: 1209600
      # The most SQS allows: a command outlasts an hour's outage before it is set aside.
      RedrivePolicy: { maxReceiveCount: 1000, deadLetterTargetArn: !GetAtt CommandDeadLetters.Arn }

  CommandDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      MessageRetentionPeriod: 1209600

  SequencerFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: sequencer } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-sequencer
      Description: Decides each auction's commands in order and commits them
      CodeUri: functions
      Timeout: 4
      # One whole processor, which is all that its single thread can use.
      MemorySize: *whole-processor
      ReservedConcurrentExecutions: !If [ForStorms, *sequencer-reservation, !Ref AWS::NoValue]
      # In a storm each turn queues the next, and Lambda would cut that chain after 16.
      RecursiveLoop: Allow
      # Only a standby is started asynchronously, and a late one is of no use.
      EventInvokeConfig: { MaximumEventAgeInSeconds: 60, MaximumRetryAttempts: 0 }
      Policies:
        - SQSPollerPolicy: { QueueName: !GetAtt CommandQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt CommandQueue.QueueName }
        - Statement:
            # A storm's turn starts its own relief.
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource: !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-sequencer
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem]
              Resource: *ledger
            - Effect: Allow
              Action:
                [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:UpdateItem, dynamodb:BatchWriteItem]
              Resource: !GetAtt Working.Arn

  # Mappings are spelt out because SAM's `Events` would let a role read every queue or stream in the account.
  SequencerMapping:
    Type: AWS::Lambda::EventSourceMapping
    Condition: NotForStorms
    Properties: &sequencer-mapping
      FunctionName: !Ref SequencerFunction
      EventSourceArn: !GetAtt CommandQueue.Arn
      BatchSize: 10
      FunctionResponseTypes: [ReportBatchItemFailures]

  # Ready pollers stay on, and charged for, when their property is taken off a mapping. So they have
  # a mapping of their own, which is deleted.
  SequencerStormMapping:
    Type: AWS::Lambda::EventSourceMapping
    Condition: ForStorms
    Properties:
      <<: *sequencer-mapping
      FunctionName: !Ref SequencerStormAlias
      # A mapping starts with five invocations, and a poller is ready for ten. Fewer are ready than are
      # reserved, to leave room for direct turns. Each polls only ten times a second, so a backlog may
      # add more: twenty pass the reservation only if the average turn takes over 200 ms.
      ProvisionedPollerConfig: { MinimumPollers: 3, MaximumPollers: 20 }

  # An update has both mappings for a while, and a queue takes only one for each function's ARN.
  SequencerStormAlias:
    Type: AWS::Lambda::Alias
    Condition: ForStorms
    Properties: { FunctionName: !Ref SequencerFunction, FunctionVersion: $LATEST, Name: storm }

  # Sales are ordered apart, so that a sale's crowd never shares a batch with a bid.
  SaleQueue:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      DeduplicationScope: messageGroup
      FifoThroughputLimit: perMessageGroupId
      VisibilityTimeout: 4
      MessageRetentionPeriod: 1209600
      RedrivePolicy: { maxReceiveCount: 1000, deadLetterTargetArn: !GetAtt SaleDeadLetters.Arn }

  SaleDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      MessageRetentionPeriod: 1209600

  SaleSequencerFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: sequencer } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-sale-sequencer
      Description: Gives each sale's places, offers and holds in order, and commits them
      CodeUri: functions
      Timeout: 4
      MemorySize: *whole-processor
      ReservedConcurrentExecutions: !If [ForStorms, *sale-sequencer-reservation, !Ref AWS::NoValue]
      RecursiveLoop: Allow
      Policies:
        - SQSPollerPolicy: { QueueName: !GetAtt SaleQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt SaleQueue.QueueName }
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:PutItem]
              Resource: *ledger
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:BatchWriteItem]
              Resource: !GetAtt Working.Arn

  SaleSequencerMapping:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref SaleSequencerFunction
      EventSourceArn: !GetAtt SaleQueue.Arn
      BatchSize: 10
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: !If [ForStorms, { MaximumConcurrency: 10 }, !Ref AWS::NoValue]

  # ── Watching: ledger stream → fanout → sockets ───────────────────────────────────────────────────

  SocketApi:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: !Sub ${AWS::StackName}-live
      ProtocolType: WEBSOCKET
      RouteSelectionExpression: $request.body.action

  SocketIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref SocketApi
      IntegrationType: AWS_PROXY
      IntegrationUri: !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/${SocketFunction.Arn}/invocations

  ConnectRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties: { ApiId: !Ref SocketApi, RouteKey: $connect, Target: !Sub "integrations/${SocketIntegration}" }

  DisconnectRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties: { ApiId: !Ref SocketApi, RouteKey: $disconnect, Target: !Sub "integrations/${SocketIntegration}" }

  MessageRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties: { ApiId: !Ref SocketApi, RouteKey: $default, Target: !Sub "integrations/${SocketIntegration}" }

  SocketStage:
    Type: AWS::ApiGatewayV2::Stage
    DependsOn: [ConnectRoute, DisconnectRoute, MessageRoute]
    Properties: { ApiId: !Ref SocketApi, StageName: prod, AutoDeploy: true }

  SocketFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: socket } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-socket
      Description: Keeps the list of watchers and answers their syncs
      CodeUri: functions
      Environment:
        Variables:
          PUSH_ENDPOINT: &push-endpoint !If
            - IsLocal
            - !Sub ${LocalEndpoint}/_aws/execute-api/${SocketApi}/prod
            - !Sub https://${SocketApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}/prod
      Policies:
        - Statement:
            - Effect: Allow
              Action: dynamodb:GetItem
              Resource: *ledger
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:UpdateItem, dynamodb:BatchWriteItem]
              Resource: !GetAtt Working.Arn
            - &push-to-sockets
              Effect: Allow
              Action: execute-api:ManageConnections
              Resource: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${SocketApi}/prod/POST/@connections/*

  SocketPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref SocketFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${SocketApi}/*

  FanoutFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: fanout } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-fanout
      Description: Pushes each auction's newest state to its watchers
      CodeUri: functions
      Timeout: 30
      MemorySize: *whole-processor
      ReservedConcurrentExecutions: !If [ForStorms, *fanout-reservation, !Ref AWS::NoValue]
      Environment: &fanout-settings
        Variables:
          PUSH_ENDPOINT: *push-endpoint
          PUSH_FUNCTION: !Sub ${AWS::StackName}-push
          JOIN_FUNCTION: !Sub ${AWS::StackName}-join
      Policies:
        - Statement:
            - &read-ledger-stream
              Effect: Allow
              Action: [dynamodb:DescribeStream, dynamodb:GetRecords, dynamodb:GetShardIterator]
              Resource: &ledger-stream !If [HasOwnLedger, !GetAtt Ledger.StreamArn, !Ref ExistingLedger]
            # Lambda asks for this too, and it takes no narrower resource. It shows only names.
            - &list-streams { Effect: Allow, Action: dynamodb:ListStreams, Resource: "*" }
            - &keep-watchers
              Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:UpdateItem, dynamodb:BatchWriteItem]
              Resource: !GetAtt Working.Arn
            - *push-to-sockets
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource: [!GetAtt PushFunction.Arn, !GetAtt JoinFunction.Arn]

  FanoutMapping:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref FanoutFunction
      EventSourceArn: *ledger-stream
      StartingPosition: TRIM_HORIZON
      BatchSize: 1000
      FilterCriteria:
        Filters:
          - &state-items
            Pattern: '{"dynamodb": {"Keys": {"sk": {"S": ["state"]}}}}'
      # An old frame is worth less than the newer ones it holds up, and clients sync by themselves.
      MaximumRetryAttempts: 2
      MaximumRecordAgeInSeconds: 60

  PushFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: fanout } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-push
      Description: Pushes one frame to its share of a large audience
      CodeUri: functions
      Timeout: 30
      MemorySize: *whole-processor
      ReservedConcurrentExecutions: !If [ForStorms, *push-reservation, !Ref AWS::NoValue]
      Environment: *fanout-settings
      # Lambda's first retry comes a minute later, when the frame is stale.
      EventInvokeConfig: { MaximumEventAgeInSeconds: 60, MaximumRetryAttempts: 0 }
      Policies:
        - Statement: [*keep-watchers, *push-to-sockets]

  # ── Closing: ledger stream → dispatch → timer ⇄ Scheduler → command queue ────────────────────────

  DispatchFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: dispatch } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-dispatch
      Description: Arms timers, keeps views, and queues payment, invoice, notification and catalogue jobs, from each commit
      CodeUri: functions
      Timeout: 30
      ReservedConcurrentExecutions: !If [ForStorms, *dispatch-reservation, !Ref AWS::NoValue]
      Policies:
        - SQSSendMessagePolicy: { QueueName: !GetAtt TimerQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt ErrandQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt NewsQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt ChoreQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt DispatchDeadLetters.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt InvoiceQueue.QueueName }
        - Statement:
            - *read-ledger-stream
            - *list-streams
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: !GetAtt Working.Arn

  DispatchMapping:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref DispatchFunction
      EventSourceArn: *ledger-stream
      StartingPosition: TRIM_HORIZON
      BatchSize: 1000
      FilterCriteria:
        Filters:
          - *state-items
          - Pattern: '{"dynamodb": {"Keys": {"sk": {"S": ["order", "ticket", "entrant", "catalogue", "registration"]}}}}'
          - Pattern: '{"dynamodb": {"Keys": {"pk": {"S": [{"prefix": "log#"}, {"prefix": "invoice#"}]}}}}'
      # Enough to outlast an outage. What is still given up on is set aside, and frees its shard.
      MaximumRetryAttempts: 1000
      BisectBatchOnFunctionError: true
      DestinationConfig:
        OnFailure: { Destination: !GetAtt DispatchDeadLetters.Arn }

  DispatchDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600

  TimerQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 10
      # An hour of attempts.
      RedrivePolicy: { maxReceiveCount: 360, deadLetterTargetArn: !GetAtt TimerDeadLetters.Arn }

  TimerDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600

  TimerFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: timer } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-timer
      Description: Carries each deadline to the moment it is due, sends the heartbeat, then queues a check
      CodeUri: functions
      ReservedConcurrentExecutions: !If [ForStorms, *timer-reservation, !Ref AWS::NoValue]
      # A timer sends itself on, and an auction that is extended again and again makes a long chain.
      RecursiveLoop: Allow
      Environment:
        Variables:
          TIMER_QUEUE_ARN: !GetAtt TimerQueue.Arn
          SCHEDULE_GROUP: !Ref ScheduleGroup
          SCHEDULER_ROLE_ARN: !GetAtt SchedulerRole.Arn
          # The heartbeat goes by CloudFront's own name, since DomainName may not point here yet.
          PUBLIC_URL: !If [HasCloudFront, !Sub "https://${Distribution.DomainName}", *gateway-url]
      Events:
        Sweep:
          Type: ScheduleV2
          Properties:
            # CloudFormation tells schedules apart by name alone, whatever their group.
            Name: !Sub ${AWS::StackName}-sweep
            GroupName: !Ref ScheduleGroup
            ScheduleExpression: rate(1 minute)
            Input: '{"sweep": true}'
      Policies:
        - SQSPollerPolicy: { QueueName: !GetAtt TimerQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt TimerQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt CommandQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt SaleQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt InvoiceQueue.QueueName }
        - Statement:
            - Effect: Allow
              Action: dynamodb:Query
              Resource: !Join [/, [*ledger, index/due]]
            # The timer of an order that is already settled goes no further.
            - { Effect: Allow, Action: dynamodb:GetItem, Resource: *ledger }
            # Timers agree on who sends each beat. Only a function that receives one can store it.
            - Effect: Allow
              Action: [dynamodb:Query, dynamodb:UpdateItem]
              Resource: !GetAtt Working.Arn
            - Effect: Allow
              Action: scheduler:CreateSchedule
              Resource: !Sub arn:${AWS::Partition}:scheduler:${AWS::Region}:${AWS::AccountId}:schedule/${ScheduleGroup}/*
            - Effect: Allow
              Action: iam:PassRole
              Resource: !GetAtt SchedulerRole.Arn
              Condition:
                StringEquals: { iam:PassedToService: scheduler.amazonaws.com }

  TimerMapping:
    Type: AWS::Lambda::EventSourceMapping
    Condition: NotForStorms
    Properties:
      FunctionName: !Ref TimerFunction
      EventSourceArn: !GetAtt TimerQueue.Arn
      BatchSize: 10
      FunctionResponseTypes: [ReportBatchItemFailures]
      # On a small quota, timers that wait for a beat must not take the concurrency that the beat and
      # the sequencer need.
      ScalingConfig: { MaximumConcurrency: 3 }

  # Apart, and through an alias, for the same reasons as the sequencer's.
  TimerStormMapping:
    Type: AWS::Lambda::EventSourceMapping
    Condition: ForStorms
    Properties:
      FunctionName: !Ref TimerStormAlias
      EventSourceArn: !GetAtt TimerQueue.Arn
      BatchSize: 10
      FunctionResponseTypes: [ReportBatchItemFailures]
      # Ten invocations each, and at most fewer than are reserved, which leaves room for the sweep.
      ProvisionedPollerConfig: { MinimumPollers: 4, MaximumPollers: 6 }

  TimerStormAlias:
    Type: AWS::Lambda::Alias
    Condition: ForStorms
    Properties: { FunctionName: !Ref TimerFunction, FunctionVersion: $LATEST, Name: storm }

  # Deleting the group deletes the schedules that the timer made in it.
  ScheduleGroup:
    Type: AWS::Scheduler::ScheduleGroup
    Properties:
      Name: !Ref AWS::StackName

  SchedulerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sts:AssumeRole
            Principal: { Service: scheduler.amazonaws.com }
            Condition:
              StringEquals:
                aws:SourceAccount: !Ref AWS::AccountId
                aws:SourceArn: !GetAtt ScheduleGroup.Arn
      Policies:
        - PolicyName: SendTimers
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: sqs:SendMessage
                Resource: !GetAtt TimerQueue.Arn

  # ── Settling: dispatch → payment job queue → settle ⇄ Stripe → command queue ──────────────────────

  ErrandQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 60
      MessageRetentionPeriod: 1209600
      RedrivePolicy: { maxReceiveCount: 1000, deadLetterTargetArn: !GetAtt ErrandDeadLetters.Arn }

  ErrandDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600

  SettleFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: settle } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-settle
      Description: Charges, refunds, and finds the next bidder
      CodeUri: functions
      Timeout: 60
      MemorySize: *whole-processor
      # Each finding leads to a commit, which may call for the next payment job.
      RecursiveLoop: Allow
      Environment: &restored
        Variables: { RESTORED_LEDGER: !If [HasOwnLedger, "false", "true"] }
      Policies:
        - SQSPollerPolicy: { QueueName: !GetAtt ErrandQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt CommandQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt SaleQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt InvoiceQueue.QueueName }
        - Statement:
            - *read-stripe-secret
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: *ledger
            # A card that is saved pays what its holder owes.
            - Effect: Allow
              Action: dynamodb:Query
              Resource: !Join [/, [*ledger, index/buyer]]
            # A second chance reads the checkpoint of a long log's ranking.
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
              Resource: !GetAtt Working.Arn
              Condition:
                ForAllValues:StringLike: { dynamodb:LeadingKeys: ["ranking#*"] }
            # It notes what it opens at Stripe, which a restored ledger may have forgotten.
            - Effect: Allow
              Action: [dynamodb:Query, dynamodb:PutItem]
              Resource: !GetAtt Working.Arn
              Condition:
                ForAllValues:StringLike: { dynamodb:LeadingKeys: ["instruments#*"] }
            # It notes a person's card. It changes no order or invoice.
            - Effect: Allow
              Action: dynamodb:PutItem
              Resource: *ledger
              Condition:
                ForAllValues:StringLike: { dynamodb:LeadingKeys: ["person#*"] }

  SettleMapping:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref SettleFunction
      EventSourceArn: !GetAtt ErrandQueue.Arn
      BatchSize: 10
      FunctionResponseTypes: [ReportBatchItemFailures]
      # A slow Stripe must not take the concurrency that bids need. Two is the least allowed.
      ScalingConfig: { MaximumConcurrency: !If [ForStorms, 5, 2] }

  # ── Invoicing: dispatch → invoice queue → invoicer → ledger ──────────────────────────────────────

  InvoiceQueue:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      DeduplicationScope: messageGroup
      FifoThroughputLimit: perMessageGroupId
      VisibilityTimeout: 20
      MessageRetentionPeriod: 1209600
      RedrivePolicy: { maxReceiveCount: 1000, deadLetterTargetArn: !GetAtt InvoiceDeadLetters.Arn }

  InvoiceDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      MessageRetentionPeriod: 1209600

  InvoicerFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: invoicer } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-invoicer
      Description: Gathers, issues and numbers invoices, apart from bids and from Stripe
      CodeUri: functions
      Timeout: 20
      MemorySize: *whole-processor
      Policies:
        - SQSPollerPolicy: { QueueName: !GetAtt InvoiceQueue.QueueName }
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem]
              Resource: *ledger
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem]
              Resource: !GetAtt Working.Arn

  InvoicerMapping:
    Type: AWS::Lambda::EventSourceMapping
    # In an update, an invoice that is written before the stream's filter knows of it is passed over.
    DependsOn: [DispatchMapping]
    Properties:
      FunctionName: !Ref InvoicerFunction
      EventSourceArn: !GetAtt InvoiceQueue.Arn
      BatchSize: 10
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: { MaximumConcurrency: !If [ForStorms, 5, 2] }

  # ── Notifying: dispatch → job queue → notify → bus, and mail and webhook queues → delivery ────────

  NewsQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 60
      MessageRetentionPeriod: 1209600
      RedrivePolicy: { maxReceiveCount: 1000, deadLetterTargetArn: !GetAtt NewsDeadLetters.Arn }

  NewsDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600

  NotifyFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: notify } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-notify
      Description: Fills inboxes, publishes events, and queues mail and webhooks
      CodeUri: functions
      Timeout: 60
      MemorySize: *whole-processor
      # It splits a large audience into jobs on its own queue.
      RecursiveLoop: Allow
      Environment:
        Variables:
          EVENT_BUS: !Ref EventBus
      Policies:
        - SQSPollerPolicy: { QueueName: !GetAtt NewsQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt NewsQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt ParcelQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt WebhookQueue.QueueName }
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: *ledger
            - Effect: Allow
              Action: dynamodb:Query
              Resource: !Join [/, [*ledger, index/status]]
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem]
              Resource: !GetAtt Working.Arn
            - Effect: Allow
              Action: events:PutEvents
              Resource: !GetAtt EventBus.Arn

  NotifyMapping:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref NotifyFunction
      EventSourceArn: !GetAtt NewsQueue.Arn
      BatchSize: 10
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: { MaximumConcurrency: !If [ForStorms, 20, 2] }

  EventBus:
    Type: AWS::Events::EventBus
    Properties:
      Name: !Ref AWS::StackName

  ParcelQueue:
    Type: AWS::SQS::Queue
    Properties: &delivery-queue
      VisibilityTimeout: 30
      MessageRetentionPeriod: 1209600
      RedrivePolicy: { maxReceiveCount: 1000, deadLetterTargetArn: !GetAtt ParcelDeadLetters.Arn }

  # Each mapping has its own share of the delivery function, so a receiver that hangs holds up no mail.
  WebhookQueue:
    Type: AWS::SQS::Queue
    Properties: *delivery-queue

  ParcelDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600

  CourierFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: deliver } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-courier
      Description: Delivers mail and webhooks, in concurrency of its own
      CodeUri: functions
      Timeout: 30
      # A mail that has to wait, or a webhook that was not taken, is sent on to its own queue.
      RecursiveLoop: Allow
      Policies:
        - SQSPollerPolicy: { QueueName: !GetAtt ParcelQueue.QueueName }
        - SQSPollerPolicy: { QueueName: !GetAtt WebhookQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt ParcelQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt WebhookQueue.QueueName }
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
              Resource: *ledger
            - Effect: Allow
              Action: dynamodb:Query
              Resource: !Join [/, [*ledger, index/status]]
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:BatchWriteItem]
              Resource: !GetAtt Working.Arn
            # SES asks about the sender or its domain, any configuration set, and in the sandbox the recipient.
            - !If
              - HasMail
              - Effect: Allow
                Action: [ses:SendEmail, ses:SendRawEmail]
                Resource:
                  - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/*
                  - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:configuration-set/*
                Condition:
                  # Mail is sent under the house's name, and SES does not promise to leave that out here.
                  StringLike: { ses:FromAddress: [!Ref MailSender, !Sub "* <${MailSender}>"] }
              - !Ref AWS::NoValue

  CourierMapping:
    Type: AWS::Lambda::EventSourceMapping
    Properties: &delivery-mapping
      FunctionName: !Ref CourierFunction
      EventSourceArn: !GetAtt ParcelQueue.Arn
      BatchSize: 10
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: { MaximumConcurrency: !If [ForStorms, 20, 2] }

  WebhookMapping:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      <<: *delivery-mapping
      EventSourceArn: !GetAtt WebhookQueue.Arn

  # ── Catalogues: dispatch → catalogue job queue → cataloguer → ledger ─────────────────────────────

  ChoreQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 20
      MessageRetentionPeriod: 1209600
      RedrivePolicy: { maxReceiveCount: 1000, deadLetterTargetArn: !GetAtt ChoreDeadLetters.Arn }

  ChoreDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600

  CataloguerFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: cataloguer } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-cataloguer
      Description: Imports, publishes, moves, withdraws and relists a catalogue's lots, a step at a time
      CodeUri: functions
      Timeout: 20
      MemorySize: *whole-processor
      Policies:
        - SQSPollerPolicy: { QueueName: !GetAtt ChoreQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt CommandQueue.QueueName }
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem]
              Resource: *ledger
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:UpdateItem, dynamodb:BatchWriteItem]
              Resource: !GetAtt Working.Arn

  CataloguerMapping:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref CataloguerFunction
      EventSourceArn: !GetAtt ChoreQueue.Arn
      # At most two steps at once, which leaves the ledger's write capacity to bids.
      BatchSize: 1
      ScalingConfig: { MaximumConcurrency: 2 }
      FunctionResponseTypes: [ReportBatchItemFailures]

  # ── Pictures: bucket → picture queue → cleaner → bucket ──────────────────────────────────────────

  PictureQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 120
      MessageRetentionPeriod: 1209600
      RedrivePolicy: { maxReceiveCount: 100, deadLetterTargetArn: !GetAtt PictureDeadLetters.Arn }

  PictureDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600

  # It cannot name the bucket, which waits for it. The cleaner reads only the stack's own in any case.
  PictureQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref PictureQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: s3.amazonaws.com }
            Action: sqs:SendMessage
            Resource: !GetAtt PictureQueue.Arn
            Condition: { StringEquals: { "aws:SourceAccount": !Ref AWS::AccountId } }

  CleanerFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: cleaner } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-cleaner
      Description: Turns each uploaded picture upright, strips its metadata and makes its sizes
      CodeUri: functions
      Timeout: 120
      MemorySize: *whole-processor
      Environment:
        Variables:
          PICTURE_BUCKET: !Ref Pictures
          PICTURE_BUCKET_URL: *picture-bucket-url
      Policies:
        - SQSPollerPolicy: { QueueName: !GetAtt PictureQueue.QueueName }
        - Statement:
            - *read-pictures
            - Effect: Allow
              Action: s3:PutObject
              Resource: [&clean-copies !Sub "${Pictures.Arn}/v1/pictures/*/*", !Sub "${Pictures.Arn}/refusals/*"]

  CleanerMapping:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref CleanerFunction
      EventSourceArn: !GetAtt PictureQueue.Arn
      BatchSize: 1
      # A folder of photos must leave a new account's concurrency to bids.
      ScalingConfig: { MaximumConcurrency: !If [ForStorms, 10, 2] }
      FunctionResponseTypes: [ReportBatchItemFailures]

  # ── Sign-in, unless OidcIssuer names another ─────────────────────────────────────────────────────

  # Retained, as are its groups, with the ledger, which knows people only by their ids in this pool.
  UserPool:
    Type: AWS::Cognito::UserPool
    Condition: HasUserPool
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      UserPoolName: !Ref AWS::StackName
      # OIDC_ISSUER spells this type's address. The other type's tokens name another.
      IssuerConfiguration: { Type: ORIGINAL }
      EmailConfiguration: !If
        - CognitoUsesSes
        - EmailSendingAccount: DEVELOPER
          From: !Ref MailSender
          # Cognito wants the very identity that was verified, where SES itself would find the domain's.
          SourceArn: !If
            - HasCognitoMailIdentity
            - !Ref CognitoMailIdentity
            - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/${MailSender}
        - EmailSendingAccount: COGNITO_DEFAULT
      UsernameAttributes: [email]
      UsernameConfiguration: { CaseSensitive: false }
      AutoVerifiedAttributes: [email]
      UserAttributeUpdateSettings: { AttributesRequireVerificationBeforeUpdate: [email] }
      AccountRecoverySetting:
        RecoveryMechanisms: [{ Name: verified_email, Priority: 1 }]

  UserPoolDomain:
    Type: AWS::Cognito::UserPoolDomain
    Condition: HasUserPool
    Properties:
      UserPoolId: !Ref UserPool
      # The prefix must be unique among all of a Region's accounts, as the stack's UUID is.
      Domain: !Sub ["outcry-${uuid}", { uuid: !Select [2, !Split [/, !Ref AWS::StackId]] }]

  SiteClient:
    Type: AWS::Cognito::UserPoolClient
    Condition: HasUserPool
    Properties:
      UserPoolId: !Ref UserPool
      SupportedIdentityProviders: [COGNITO]
      AllowedOAuthFlowsUserPoolClient: true
      AllowedOAuthFlows: [code]
      AllowedOAuthScopes: [openid, email, profile]
      CallbackURLs: [&web-url !Join ["", [*public-url, /]]]
      LogoutURLs: [*web-url]
      # The password flow needs IAM credentials as well, so it serves operators and nobody else.
      ExplicitAuthFlows: [ALLOW_REFRESH_TOKEN_AUTH, ALLOW_ADMIN_USER_PASSWORD_AUTH]
      PreventUserExistenceErrors: ENABLED

  ResourceServer:
    Type: AWS::Cognito::UserPoolResourceServer
    Condition: HasUserPool
    Properties:
      UserPoolId: !Ref UserPool
      Identifier: outcry
      Name: Outcry
      Scopes:
        - { ScopeName: service, ScopeDescription: Act as the operator's own systems }
        - { ScopeName: customers, ScopeDescription: Act for the operator's customers }

  ServiceClient:
    Type: AWS::Cognito::UserPoolClient
    Condition: HasUserPool
    DependsOn: [ResourceServer]
    Properties:
      UserPoolId: !Ref UserPool
      GenerateSecret: true
      AllowedOAuthFlowsUserPoolClient: true
      AllowedOAuthFlows: [client_credentials]
      AllowedOAuthScopes: !If [AdmitsAgents, [outcry/service, outcry/customers], [outcry/service]]
      # Left out, this would default to flows that sign people in.
      ExplicitAuthFlows: [ALLOW_REFRESH_TOKEN_AUTH]

  SellerGroup:
    Type: AWS::Cognito::UserPoolGroup
    Condition: HasUserPool
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties: { UserPoolId: !Ref UserPool, GroupName: seller, Description: May list items }

  StaffGroup:
    Type: AWS::Cognito::UserPoolGroup
    Condition: HasUserPool
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties: { UserPoolId: !Ref UserPool, GroupName: staff, Description: Runs the marketplace }

  ServiceGroup:
    Type: AWS::Cognito::UserPoolGroup
    Condition: HasUserPool
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties: { UserPoolId: !Ref UserPool, GroupName: service, Description: The operator's own systems }

  # When AdminEmail changes, the first admin loses the role and keeps the account.
  Admin:
    Type: AWS::Cognito::UserPoolUser
    Condition: HasAdmin
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      UserPoolId: !Ref UserPool
      Username: !Ref AdminEmail
      DesiredDeliveryMediums: [EMAIL]
      UserAttributes:
        - { Name: email, Value: !Ref AdminEmail }
        - { Name: email_verified, Value: "true" }

  AdminIsStaff:
    Type: AWS::Cognito::UserPoolUserToGroupAttachment
    Condition: HasAdmin
    Properties: { UserPoolId: !Ref UserPool, Username: !Ref Admin, GroupName: !Ref StaffGroup }

  # ── Edge: one address for page, REST and sockets ─────────────────────────────────────────────────

  Distribution:
    Type: AWS::CloudFront::Distribution
    Condition: HasCloudFront
    Properties:
      DistributionConfig:
        Enabled: true
        Comment: !Ref AWS::StackName
        HttpVersion: http2and3
        Aliases: !If [HasDomain, [!Ref DomainName], !Ref AWS::NoValue]
        ViewerCertificate: !If
          - HasDomain
          - { AcmCertificateArn: !Ref CertificateArn, SslSupportMethod: sni-only, MinimumProtocolVersion: TLSv1.2_2021 }
          - !Ref AWS::NoValue
        WebACLId: !If [HasEdgeWebAcl, !Ref EdgeWebAclArn, !Ref AWS::NoValue]
        Origins:
          - Id: pictures
            DomainName: !GetAtt Pictures.RegionalDomainName
            OriginAccessControlId: !GetAtt PictureAccess.Id
            S3OriginConfig: { OriginAccessIdentity: "" }
          - Id: rest
            DomainName: !Sub ${RestApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}
            OriginPath: /prod
            CustomOriginConfig: &tls-only { OriginProtocolPolicy: https-only, OriginSSLProtocols: [TLSv1.2] }
          - Id: sockets
            DomainName: !Sub ${SocketApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}
            CustomOriginConfig: *tls-only
        # The API says why the bucket has no such copy, and has an old upload cleaned.
        OriginGroups:
          Quantity: 1
          Items:
            - Id: pictures-or-rest
              Members: { Quantity: 2, Items: [{ OriginId: pictures }, { OriginId: rest }] }
              FailoverCriteria: { StatusCodes: { Quantity: 2, Items: [403, 404] } }
        DefaultCacheBehavior:
          TargetOriginId: rest
          ViewerProtocolPolicy: redirect-to-https
          AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
          # Two of AWS's managed policies. API Gateway finds an API by its Host header.
          CachePolicyId: &caching-disabled 4135ea2d-6df8-44a3-9df3-4b5a84be39ad
          OriginRequestPolicyId: &all-viewer-except-host b689b0a8-53d0-40ab-baf2-68738e2966ac
        CacheBehaviors:
          - PathPattern: /v1/pictures/*
            TargetOriginId: pictures-or-rest
            ViewerProtocolPolicy: https-only
            # Managed policies again: CachingOptimized, and SecurityHeadersPolicy for its nosniff.
            CachePolicyId: &caching-optimized 658327ea-f89d-4fab-a63d-7e88639e58f6
            ResponseHeadersPolicyId: 67f7725c-6f97-4210-82d7-5512b31e9d03
            FunctionAssociations:
              - { EventType: viewer-request, FunctionARN: !GetAtt PictureRewrite.FunctionARN }
          # A first visit loads some twenty files, which must not each take an invocation.
          - PathPattern: /assets/*
            TargetOriginId: rest
            ViewerProtocolPolicy: https-only
            CachePolicyId: *caching-optimized
            Compress: true
          - PathPattern: /v1/*/ticks/*
            TargetOriginId: rest
            ViewerProtocolPolicy: https-only
            AllowedMethods: [GET, HEAD, OPTIONS]
            CachePolicyId: !Ref TickCachePolicy
            Compress: true
            FunctionAssociations:
              - { EventType: viewer-request, FunctionARN: !GetAtt TickRewrite.FunctionARN }
          - PathPattern: /v1/auctions/*/live
            TargetOriginId: sockets
            ViewerProtocolPolicy: https-only
            CachePolicyId: *caching-disabled
            OriginRequestPolicyId: *all-viewer-except-host
            FunctionAssociations:
              - { EventType: viewer-request, FunctionARN: !GetAtt LiveRewrite.FunctionARN }
        # These hold for every path, and are ten seconds unless set. A 404 or a 503 may concern one
        # caller, so it is kept only if it asks to be. A 500, 502 or 504 is AWS's own, and cannot ask.
        CustomErrorResponses:
          - { ErrorCode: 404, ErrorCachingMinTTL: 0 }
          - { ErrorCode: 414, ErrorCachingMinTTL: 0 }
          - { ErrorCode: 500, ErrorCachingMinTTL: 1 }
          - { ErrorCode: 501, ErrorCachingMinTTL: 0 }
          - { ErrorCode: 502, ErrorCachingMinTTL: 1 }
          - { ErrorCode: 503, ErrorCachingMinTTL: 0 }
          - { ErrorCode: 504, ErrorCachingMinTTL: 1 }

  PictureAccess:
    Type: AWS::CloudFront::OriginAccessControl
    Condition: HasCloudFront
    Properties:
      OriginAccessControlConfig:
        Name: !Sub ${AWS::StackName}-${AWS::Region}-pictures
        OriginAccessControlOriginType: s3
        SigningBehavior: always
        SigningProtocol: sigv4

  PicturePolicy:
    Type: AWS::S3::BucketPolicy
    Condition: HasCloudFront
    Properties:
      Bucket: !Ref Pictures
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: cloudfront.amazonaws.com }
            Action: s3:GetObject
            Resource: *clean-copies
            Condition:
              StringEquals:
                AWS:SourceArn: !Sub arn:${AWS::Partition}:cloudfront::${AWS::AccountId}:distribution/${Distribution}

  # The first release stored uploads at their bare addresses, and caches were told to keep them for
  # a year. The cache's key is the path as this leaves it, which is never one of those.
  PictureRewrite:
    Type: AWS::CloudFront::Function
    Condition: HasCloudFront
    Properties:
      Name: !Sub ${AWS::StackName}-${AWS::Region}-picture
      AutoPublish: true
      FunctionConfig:
        Runtime: cloudfront-js-2.0
        Comment: A picture's address leads to its large copy
      FunctionCode: |
        function handler(event) {
          const request = event.request;
          if (!request.uri.endsWith("/small") && !request.uri.endsWith("/large")) request.uri += "/large";
          return request;
        }

  # The path alone is the key, so a crowd collapses into one request. With a minimum of 0, a reply
  # marked no-store would send everyone who had waited for it on to the origin.
  TickCachePolicy:
    Type: AWS::CloudFront::CachePolicy
    Condition: HasCloudFront
    Properties:
      CachePolicyConfig:
        Name: !Sub ${AWS::StackName}-${AWS::Region}-ticks
        MinTTL: 1
        DefaultTTL: 1
        MaxTTL: 10
        ParametersInCacheKeyAndForwardedToOrigin:
          # A busy feed's tick is tens of kilobytes. Every browser takes gzip, so all share one copy.
          EnableAcceptEncodingGzip: true
          CookiesConfig: { CookieBehavior: none }
          HeadersConfig: { HeaderBehavior: none }
          QueryStringsConfig: { QueryStringBehavior: none }

  # Every request gets the slot that is under way, whichever it names. So nobody can fill a slot
  # before it begins, or reach the origin by naming one that nobody else does.
  TickRewrite:
    Type: AWS::CloudFront::Function
    Condition: HasCloudFront
    Properties:
      Name: !Sub ${AWS::StackName}-${AWS::Region}-tick
      AutoPublish: true
      FunctionConfig:
        Runtime: cloudfront-js-2.0
        Comment: Sets a tick's slot by CloudFront's clock
      FunctionCode: |
        function handler(event) {
          const request = event.request;
          const folder = request.uri.slice(0, request.uri.lastIndexOf("/") + 1);
          request.uri = folder + Math.floor(Date.now() / 500);
          return request;
        }

  LiveRewrite:
    Type: AWS::CloudFront::Function
    Condition: HasCloudFront
    Properties:
      Name: !Sub ${AWS::StackName}-${AWS::Region}-live
      AutoPublish: true
      FunctionConfig:
        Runtime: cloudfront-js-2.0
        Comment: A WebSocket API has one fixed path, so the auction's id moves to the query string
      FunctionCode: |
        function handler(event) {
          const request = event.request;
          request.querystring = { auction: { value: request.uri.split("/")[3] } };
          request.uri = "/prod";
          return request;
        }

  # ── Operating: docs/reference/runbook.md says what to do for each alarm ──────────────────────────

  RepairFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda, BuildProperties: { Binary: dispatch } }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-repair
      Description: Rebuilds the views from the ledger and takes up unfinished work, when an operator calls it
      CodeUri: functions
      Timeout: 60
      MemorySize: *whole-processor
      Environment: *restored
      Policies:
        - SQSSendMessagePolicy: { QueueName: !GetAtt TimerQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt ErrandQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt NewsQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt ChoreQueue.QueueName }
        - SQSSendMessagePolicy: { QueueName: !GetAtt InvoiceQueue.QueueName }
        - Statement:
            # After a restore it lists the payments that the ledger has lost.
            - *read-stripe-secret
            - Effect: Allow
              Action: [dynamodb:Scan, dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: *ledger
            - Effect: Allow
              Action: [dynamodb:Scan, dynamodb:GetItem, dynamodb:PutItem, dynamodb:BatchWriteItem]
              Resource: !GetAtt Working.Arn

  AlarmTopic:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: MailsAlarms
    Properties:
      TopicArn: !Ref AlarmTopic
      Protocol: email
      Endpoint: !If [HasAlarmEmail, !Ref AlarmEmail, !Ref AdminEmail]

  # The objective is 99.95% of requests served. Every error counts against it, the gateway's own
  # refusals too, except those that a function has laid on the caller.
  FastBurnAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: &paging
        AlarmActions: [!Ref AlarmTopic]
        OKActions: [!Ref AlarmTopic]
        ComparisonOperator: GreaterThanOrEqualToThreshold
        TreatMissingData: notBreaching
      AlarmName: !Sub ${AWS::StackName}-fast-burn
      AlarmDescription: For 15 minutes, requests have failed fast enough to spend a month's error budget in two days
      Metrics:
        - Id: requests
          ReturnData: false
          MetricStat:
            Metric: &requests { Namespace: AWS/ApiGateway, MetricName: Count, Dimensions: &rest-api [{ Name: ApiName, Value: !Ref AWS::StackName }] }
            Stat: SampleCount
            Period: 300
        - Id: faults
          ReturnData: false
          MetricStat:
            Metric: &faults { Namespace: AWS/ApiGateway, MetricName: 5XXError, Dimensions: *rest-api }
            Stat: Sum
            Period: 300
        - Id: refusals
          ReturnData: false
          MetricStat:
            Metric: &refusals { Namespace: AWS/ApiGateway, MetricName: 4XXError, Dimensions: *rest-api }
            Stat: Sum
            Period: 300
        - Id: callers
          ReturnData: false
          MetricStat:
            Metric: &callers { Namespace: &own !Sub "Outcry/${AWS::StackName}", MetricName: caller_errors }
            Stat: Sum
            Period: 300
        - &unserved { Id: unserved, ReturnData: false, Expression: faults + refusals - callers }
        # On a quiet stack, one or two would otherwise be a large share.
        - &burn { Id: burn, ReturnData: true, Expression: "IF(unserved >= 3, unserved / requests / 0.0005, 0)" }
      EvaluationPeriods: 3
      DatapointsToAlarm: 3
      Threshold: 14.4

  SlowBurnAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *paging
      AlarmName: !Sub ${AWS::StackName}-slow-burn
      AlarmDescription: For hours, requests have failed fast enough to spend a month's error budget in ten days
      Metrics:
        - { Id: requests, ReturnData: false, MetricStat: { Metric: *requests, Stat: SampleCount, Period: 3600 } }
        - { Id: faults, ReturnData: false, MetricStat: { Metric: *faults, Stat: Sum, Period: 3600 } }
        - { Id: refusals, ReturnData: false, MetricStat: { Metric: *refusals, Stat: Sum, Period: 3600 } }
        - { Id: callers, ReturnData: false, MetricStat: { Metric: *callers, Stat: Sum, Period: 3600 } }
        - *unserved
        - *burn
      EvaluationPeriods: 6
      DatapointsToAlarm: 4
      Threshold: 3

  ShedBidsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *paging
      AlarmName: !Sub ${AWS::StackName}-shed-bids
      AlarmDescription: Bids could be neither queued nor parked
      Namespace: *own
      MetricName: shed_bids
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 1
      Threshold: 5

  SlowVerdictsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *paging
      AlarmName: !Sub ${AWS::StackName}-slow-verdicts
      AlarmDescription: Bidders wait a second or more for their verdicts
      Namespace: *own
      MetricName: verdict_ms
      ExtendedStatistic: p99
      Period: 60
      EvaluationPeriods: 5
      DatapointsToAlarm: 3
      Threshold: 1000

  StuckCommandsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *paging
      AlarmName: !Sub ${AWS::StackName}-stuck-commands
      AlarmDescription: An auction or a sale has decided nothing for a minute
      Metrics:
        - Id: commands
          ReturnData: false
          MetricStat:
            Stat: Maximum
            Period: 60
            Metric:
              <<: &queue-age { Namespace: AWS/SQS, MetricName: ApproximateAgeOfOldestMessage }
              Dimensions: [{ Name: QueueName, Value: !GetAtt CommandQueue.QueueName }]
        - Id: sales
          ReturnData: false
          MetricStat:
            { Stat: Maximum, Period: 60, Metric: { <<: *queue-age, Dimensions: [{ Name: QueueName, Value: !GetAtt SaleQueue.QueueName }] } }
        # SQS leaves a message that keeps coming back out of that age, so the sequencers report those.
        - Id: repeated
          ReturnData: false
          MetricStat: { Stat: Maximum, Period: 60, Metric: { Namespace: *own, MetricName: redelivered_age_ms } }
        # A sequencer that is throttled, or cannot start, reports nothing. Its queue then gives out
        # each message every four seconds, and deletes none.
        - Id: commandstaken
          ReturnData: false
          MetricStat:
            Stat: Sum
            Period: 60
            Metric:
              <<: &taken { Namespace: AWS/SQS, MetricName: NumberOfMessagesReceived }
              Dimensions: &command-queue [{ Name: QueueName, Value: !GetAtt CommandQueue.QueueName }]
        - Id: commandsdone
          ReturnData: false
          MetricStat:
            Stat: Sum
            Period: 60
            Metric:
              <<: &done { Namespace: AWS/SQS, MetricName: NumberOfMessagesDeleted }
              Dimensions: *command-queue
        - Id: salestaken
          ReturnData: false
          MetricStat:
            Stat: Sum
            Period: 60
            Metric: { <<: *taken, Dimensions: &sale-queue [{ Name: QueueName, Value: !GetAtt SaleQueue.QueueName }] }
        - Id: salesdone
          ReturnData: false
          MetricStat: { Stat: Sum, Period: 60, Metric: { <<: *done, Dimensions: *sale-queue } }
        - Id: result
          ReturnData: true
          Expression: >-
            commands + sales + repeated / 1000
            + IF(commandstaken > 10 AND FILL(commandsdone, 0) == 0, 60, 0)
            + IF(salestaken > 10 AND FILL(salesdone, 0) == 0, 60, 0)
      EvaluationPeriods: 1
      Threshold: 60

  SlowPushesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *paging
      AlarmName: !Sub ${AWS::StackName}-slow-pushes
      AlarmDescription: Frames reach sockets two seconds or more after their commits
      Namespace: *own
      MetricName: push_delay_ms
      ExtendedStatistic: p99
      Period: 60
      EvaluationPeriods: 5
      DatapointsToAlarm: 3
      Threshold: 2000

  LateClosesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *paging
      AlarmName: !Sub ${AWS::StackName}-late-closes
      AlarmDescription: An auction closed ten seconds or more after its end
      Namespace: *own
      MetricName: close_lateness_ms
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      Threshold: 10000

  MissedDeadlinesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *paging
      AlarmName: !Sub ${AWS::StackName}-missed-deadlines
      AlarmDescription: A deadline is a minute overdue, or the sweep has stopped
      Namespace: *own
      MetricName: overdue_ms
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 2
      Threshold: 60000
      TreatMissingData: breaching

  MissedBeatsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *paging
      AlarmName: !Sub ${AWS::StackName}-missed-beats
      AlarmDescription: The stack cannot reach itself by its public address, so deadlines are waiting
      Namespace: *own
      MetricName: missed_beats
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 1
      Threshold: 10

  AutomaticPausesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *paging
      AlarmName: !Sub ${AWS::StackName}-automatic-pauses
      AlarmDescription: An auction was paused after an hour with no evidence that bids could get in
      Namespace: *own
      MetricName: automatic_pauses
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 1

  StreamBehindAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *paging
      AlarmName: !Sub ${AWS::StackName}-stream-behind
      AlarmDescription: Timers, charges and notifications start a minute or more after their commits
      Namespace: AWS/Lambda
      MetricName: IteratorAge
      Dimensions: [{ Name: FunctionName, Value: !Ref DispatchFunction }]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 2
      Threshold: 60000

  PaymentFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *paging
      AlarmName: !Sub ${AWS::StackName}-payment-failures
      AlarmDescription: Calls to Stripe keep failing
      Namespace: *own
      MetricName: payment_failures
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 3
      DatapointsToAlarm: 2
      Threshold: 1

  TroubledOrdersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *paging
      AlarmName: !Sub ${AWS::StackName}-troubled-orders
      AlarmDescription: An order needs staff, for a refused charge, a dispute or a failed refund
      Namespace: *own
      MetricName: troubled_orders
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 1

  ErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *paging
      AlarmName: !Sub ${AWS::StackName}-errors
      AlarmDescription: The functions keep logging errors
      Namespace: *own
      MetricName: errors
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 4
      DatapointsToAlarm: 3
      Threshold: 1

  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *paging
      AlarmName: !Sub ${AWS::StackName}-dead-letters
      AlarmDescription: Work has been given up on
      Metrics:
        - Id: command
          ReturnData: false
          MetricStat:
            Stat: Maximum
            Period: 60
            Metric:
              <<: &queue-length { Namespace: AWS/SQS, MetricName: ApproximateNumberOfMessagesVisible }
              Dimensions: [{ Name: QueueName, Value: !GetAtt CommandDeadLetters.QueueName }]
        - Id: sale
          ReturnData: false
          MetricStat:
            { Stat: Maximum, Period: 60, Metric: { <<: *queue-length, Dimensions: [{ Name: QueueName, Value: !GetAtt SaleDeadLetters.QueueName }] } }
        - Id: dispatch
          ReturnData: false
          MetricStat:
            { Stat: Maximum, Period: 60, Metric: { <<: *queue-length, Dimensions: [{ Name: QueueName, Value: !GetAtt DispatchDeadLetters.QueueName }] } }
        - Id: timer
          ReturnData: false
          MetricStat:
            { Stat: Maximum, Period: 60, Metric: { <<: *queue-length, Dimensions: [{ Name: QueueName, Value: !GetAtt TimerDeadLetters.QueueName }] } }
        - Id: payment
          ReturnData: false
          MetricStat:
            { Stat: Maximum, Period: 60, Metric: { <<: *queue-length, Dimensions: [{ Name: QueueName, Value: !GetAtt ErrandDeadLetters.QueueName }] } }
        - Id: notification
          ReturnData: false
          MetricStat:
            { Stat: Maximum, Period: 60, Metric: { <<: *queue-length, Dimensions: [{ Name: QueueName, Value: !GetAtt NewsDeadLetters.QueueName }] } }
        - Id: delivery
          ReturnData: false
          MetricStat:
            { Stat: Maximum, Period: 60, Metric: { <<: *queue-length, Dimensions: [{ Name: QueueName, Value: !GetAtt ParcelDeadLetters.QueueName }] } }
        - Id: catalogue
          ReturnData: false
          MetricStat:
            { Stat: Maximum, Period: 60, Metric: { <<: *queue-length, Dimensions: [{ Name: QueueName, Value: !GetAtt ChoreDeadLetters.QueueName }] } }
        - Id: invoice
          ReturnData: false
          MetricStat:
            { Stat: Maximum, Period: 60, Metric: { <<: *queue-length, Dimensions: [{ Name: QueueName, Value: !GetAtt InvoiceDeadLetters.QueueName }] } }
        - Id: picture
          ReturnData: false
          MetricStat:
            { Stat: Maximum, Period: 60, Metric: { <<: *queue-length, Dimensions: [{ Name: QueueName, Value: !GetAtt PictureDeadLetters.QueueName }] } }
        - { Id: result, ReturnData: true, Expression: SUM(METRICS()) }
      EvaluationPeriods: 1
      Threshold: 1

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      # Dashboards are shared by all of an account's Regions.
      DashboardName: !Sub ${AWS::StackName}-${AWS::Region}
      DashboardBody: !Sub
        - |
          {"widgets": [
            {"type": "alarm", "width": 24, "height": 3, "properties": {"title": "Alarms", "alarms": [
              "${FastBurnAlarm.Arn}", "${SlowBurnAlarm.Arn}", "${ShedBidsAlarm.Arn}", "${SlowVerdictsAlarm.Arn}",
              "${StuckCommandsAlarm.Arn}", "${SlowPushesAlarm.Arn}", "${LateClosesAlarm.Arn}", "${MissedDeadlinesAlarm.Arn}",
              "${StreamBehindAlarm.Arn}", "${PaymentFailuresAlarm.Arn}", "${TroubledOrdersAlarm.Arn}",
              "${MissedBeatsAlarm.Arn}", "${AutomaticPausesAlarm.Arn}", "${ErrorsAlarm.Arn}", "${DeadLettersAlarm.Arn}"]}},
            {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Requests served, %",
              "annotations": {"horizontal": [{"label": "Goal", "value": 99.95}]}, "metrics": [
              ["AWS/ApiGateway", "Count", "ApiName", "${AWS::StackName}", {"stat": "SampleCount", "id": "requests", "visible": false}],
              ["AWS/ApiGateway", "5XXError", "ApiName", "${AWS::StackName}", {"stat": "Sum", "id": "faults", "visible": false}],
              ["AWS/ApiGateway", "4XXError", "ApiName", "${AWS::StackName}", {"stat": "Sum", "id": "refusals", "visible": false}],
              ["${own}", "caller_errors", {"stat": "Sum", "id": "callers", "visible": false}],
              [{"id": "served", "label": "Served", "expression": "100 - 100 * (faults + refusals - callers) / requests"}]]}},
            {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Verdict latency, ms",
              "annotations": {"horizontal": [{"label": "Goal", "value": 200}]}, "metrics": [
              ["${own}", "verdict_ms", {"stat": "p50", "label": "p50"}],
              ["${own}", "verdict_ms", {"stat": "p99", "label": "p99"}]]}},
            {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Bids and changes", "metrics": [
              ["${own}", "verdict_ms", {"stat": "SampleCount", "label": "Answered"}],
              ["${own}", "missed_beats", {"stat": "Sum", "label": "Missed beats"}],
              ["${own}", "automatic_pauses", {"stat": "Sum", "label": "Automatic pauses"}],
              ["${own}", "shed_bids", {"stat": "Sum", "label": "Shed"}]]}},
            {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Queue age of bids, ms", "metrics": [
              ["${own}", "queue_age_ms", {"stat": "p50", "label": "p50"}],
              ["${own}", "queue_age_ms", {"stat": "p99", "label": "p99"}],
              ["${own}", "redelivered_age_ms", {"stat": "Maximum", "label": "Oldest command that came back"}]]}},
            {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Push delay, ms",
              "annotations": {"horizontal": [{"label": "Goal", "value": 1000}]}, "metrics": [
              ["${own}", "push_delay_ms", {"stat": "p50", "label": "p50"}],
              ["${own}", "push_delay_ms", {"stat": "p99", "label": "p99"}]]}},
            {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Close lateness, ms",
              "annotations": {"horizontal": [{"label": "Goal", "value": 2000}]}, "metrics": [
              ["${own}", "close_lateness_ms", {"stat": "p99", "label": "p99"}],
              ["${own}", "overdue_ms", {"stat": "Maximum", "label": "Most overdue timer"}]]}},
            {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Payments and errors", "metrics": [
              ["${own}", "payment_failures", {"stat": "Sum", "label": "Payment failures"}],
              ["${own}", "troubled_orders", {"stat": "Sum", "label": "Orders that need staff"}],
              ["${own}", "payment_declines", {"stat": "Sum", "label": "Declined cards"}],
              ["${own}", "errors", {"stat": "Sum", "label": "Errors logged"}]]}},
            {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Oldest message, s", "stat": "Maximum", "metrics": [
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${CommandQueue.QueueName}", {"label": "Command"}],
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${SaleQueue.QueueName}", {"label": "Sale"}],
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${ErrandQueue.QueueName}", {"label": "Payment jobs"}],
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${InvoiceQueue.QueueName}", {"label": "Invoice jobs"}],
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${NewsQueue.QueueName}", {"label": "Notification jobs"}],
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${PictureQueue.QueueName}", {"label": "Pictures"}],
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${ChoreQueue.QueueName}", {"label": "Catalogue jobs"}]]}},
            {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Throttled invocations", "stat": "Sum", "metrics": [
              ["AWS/Lambda", "Throttles", "FunctionName", "${ApiFunction}"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${BidFunction}"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${JoinFunction}"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${SequencerFunction}"]]}},
            {"type": "log", "width": 24, "properties": {"region": "${AWS::Region}", "title": "Latest errors", "query":
              "SOURCE '${Logs}' | filter errors > 0 | fields @timestamp, function, message, fault | sort @timestamp desc | limit 20"}}
          ]}
        - own: *own

Outputs:
  WebUrl:
    Description: The page, and the callback address to register with your own issuer
    Value: *web-url
  ApiUrl:
    Description: The base of the REST API; add /v1/auctions
    Value: *public-url
  LiveUrl:
    Description: The socket address; replace {id} with an auction's id
    Value: !If [HasCloudFront, !Sub ["wss://${host}/v1/auctions/{id}/live", *host], *gateway-live-url]
  UserPoolId:
    Condition: HasUserPool
    Description: The pool in which to grant roles
    Value: !Ref UserPool
  ClientId:
    Condition: HasUserPool
    Description: The client to ask for tokens
    Value: !Ref SiteClient
  ServiceClientId:
    Condition: HasUserPool
    Description: The client that your own systems get tokens as; Cognito holds its secret
    Value: !Ref ServiceClient
  TokenUrl:
    Condition: HasUserPool
    Description: Where that client asks for a token
    Value: !If
      - IsLocal
      - !Sub ${LocalEndpoint}/oauth2/token
      - !Sub https://${UserPoolDomain}.auth.${AWS::Region}.amazoncognito.com/oauth2/token
  StripeWebhookUrl:
    Description: The endpoint to register with Stripe
    Value: !Join ["", [*public-url, /v1/stripe/webhook]]
  EventBusName:
    Description: The bus that carries domain events, with the source "outcry"
    Value: !Ref EventBus
  LedgerTable:
    Description: The table that outlives the stack
    Value: *ledger-name
  PictureBucket:
    Description: The bucket that outlives the stack
    Value: !Ref Pictures
  DomainTarget:
    Condition: HasCloudFront
    Description: What DomainName's CNAME or alias record must point to
    Value: !GetAtt Distribution.DomainName
  DashboardUrl:
    Description: The dashboard
    Value: !Sub https://console.aws.amazon.com/cloudwatch/home?region=${AWS::Region}#dashboards:name=${Dashboard}
  AlarmTopicArn:
    Description: The topic that alarms are sent to; subscribe your pager
    Value: !Ref AlarmTopic
  LogGroup:
    Description: Every function's log
    Value: !Ref Logs
  DeadLetterQueues:
    Description: The queues that hold what was given up on
    Value: !Join
      - ", "
      - - !GetAtt CommandDeadLetters.QueueName
        - !GetAtt SaleDeadLetters.QueueName
        - !GetAtt DispatchDeadLetters.QueueName
        - !GetAtt TimerDeadLetters.QueueName
        - !GetAtt ErrandDeadLetters.QueueName
        - !GetAtt NewsDeadLetters.QueueName
        - !GetAtt ParcelDeadLetters.QueueName
        - !GetAtt ChoreDeadLetters.QueueName
        - !GetAtt InvoiceDeadLetters.QueueName
        - !GetAtt PictureDeadLetters.QueueName
