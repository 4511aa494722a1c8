# docs/internals/local.md describes each target and its variables.

LOCAL := python3 -m tests.local
PORT_OPTION := $(if $(PORT),--port=$(PORT))
AWS_OPTIONS := $(if $(STACK),--stack="$(STACK)") $(if $(REGION),--region="$(REGION)")
SEEDS ?= 1000
SECONDS ?= 60

.PHONY: help dev token test browser invoke ticks upgrade lint sim fuzz load smoke bench doctor package

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-8s %s\n", $$1, $$2 }' Makefile

dev: ## Run the stack on this machine, with demo data [PARAMS= PORT= STRIPE=1 RELEASE=1 INVOKE=1]
	@$(LOCAL) dev $(PORT_OPTION) $(addprefix --parameter=,$(PARAMS)) \
		$(if $(STRIPE),--stripe) $(if $(RELEASE),--release) $(if $(INVOKE),--invoke)

token: ## Print a bearer token from the running stack: NAME= [ROLES= PORT=]
	@$(LOCAL) token $(PORT_OPTION) "$(NAME)" "$(ROLES)"

test: ## Run the tests, on a stack of their own
	@$(LOCAL) test

browser: ## Test the site in a browser; needs Chromium
	@$(LOCAL) browser

invoke: ## Check every sample event with `sam local invoke`; needs Docker
	@$(LOCAL) invoke

ticks: ## Check the push budget, and that a cache collapses tick followers; needs nginx and micromamba
	@$(LOCAL) ticks

upgrade: ## Deploy this code over the last release while people bid, then run the release's examples; needs the AWS CLI and jq
	@$(LOCAL) upgrade

lint: ## Check formatting, types and the template
	@$(LOCAL) lint

sim: ## Run the fault simulation [SEEDS=, or SEED= to replay one]
	cargo run --profile sim -p outcry-tests --bin sim -- faults $(if $(SEED),--seed $(SEED),--seeds $(SEEDS))

fuzz: ## Feed the readers of sheets and cursors damaged input [SECONDS= ONLY=, and SEED= to replay one]
	cargo run --profile sim -p outcry-tests --bin fuzz -- --seconds $(SECONDS) \
		$(if $(ONLY),--only $(ONLY)) $(if $(SEED),--seed $(SEED))

load: ## Rehearse an auction on the running stack [ARGS= PORT=]
	@$(LOCAL) load $(PORT_OPTION) -- $(ARGS)

smoke: ## Run one auction and one sale to the end, and print latencies [STACK= REGION= TOKENS= PORT=]
	@$(LOCAL) smoke $(PORT_OPTION) $(AWS_OPTIONS) $(if $(TOKENS),--tokens="$(TOKENS)")

doctor: ## Say what your AWS account can hold, with read-only calls: REGION= [STACK= PARAMS=]
	@$(LOCAL) doctor $(AWS_OPTIONS) $(addprefix --parameter=,$(PARAMS))

package: ## Write an archive to .local/ that deploys with the SAM CLI alone [CHECK=1 DEBUG=1 PORT=]
	@$(LOCAL) package $(PORT_OPTION) $(if $(CHECK),--check) $(if $(DEBUG),--debug)

bench: ## Run the benchmarks and write .local/bench.json; needs nginx and Chromium [ONLY=modelled|emulated|measured]
	@$(LOCAL) bench $(if $(ONLY),--only=$(ONLY))
