# The front door. Meson does the building.
PREFIX ?= /usr/local
# The ICD loader looks here, whatever the prefix.
VENDORS_DIR ?= /etc/OpenCL/vendors
BUILD := build
# scripts/setup makes this link if the toolchain is conda-forge's.
TOOLCHAIN := build/deps/toolchain
export PATH := $(CURDIR)/$(TOOLCHAIN)/bin:$(PATH)

.PHONY: all demo test fuzz bench bench-apps install uninstall deb dist wheel aarch64 windows check format clean help configure
.NOTPARALLEL:

all: $(BUILD)/build.ninja ## build Weft, first getting any tool that the machine lacks
	ninja -C $(BUILD)

$(BUILD)/build.ninja: scripts/dependencies.txt
	@scripts/setup build
	meson setup $(if $(wildcard $@),--reconfigure) $(BUILD) $(MESON_OPTIONS) \
	    $$(test ! -L $(TOOLCHAIN) || echo --native-file build/deps/conda.ini)

demo: all ## run an example through the ICD loader
	OCL_ICD_VENDORS=$(abspath $(BUILD))/vendors/weft.icd $(BUILD)/examples/demo

test: all ## run the tests; ONLY=PATTERN picks some
	@scripts/setup test
	@tests/run $(BUILD) $(ONLY)

fuzz: all ## fuzz each parser for SECONDS (default 60); ONLY=TARGET picks one
	@scripts/setup test fuzz
	@tests/fuzz/run $(BUILD) $(or $(SECONDS),60) $(ONLY)

bench: all ## time Weft beside every installed platform; ARGS=--help says more
	@$(BUILD)/bench/weft-bench $(ARGS)

bench-apps: all ## install real applications, and time them on Weft and natively; ARGS=--help says more
	@bench/apps/setup
	@python3 -B bench/apps/compare.py weft=$(BUILD)/vendors/weft.icd $(ARGS)

configure: $(BUILD)/build.ninja
	meson configure $(BUILD) --prefix='$(PREFIX)' -Dvendors_dir='$(VENDORS_DIR)'

install: configure all ## install under PREFIX and register the driver; honours DESTDIR
	DESTDIR='$(if $(DESTDIR),$(call absolute,$(DESTDIR)))' meson install -C $(BUILD)

uninstall: configure all ## remove what install put there, given the same variables
	scripts/uninstall $(BUILD) '$(DESTDIR)'

deb: all ## make a Debian package in build/packages
	@scripts/setup deb
	packaging/deb $(BUILD)

dist: ## make there a relocatable archive, for glibc 2.28 and later
wheel: ## make there a wheel for pip, for the same
dist wheel:
	@scripts/setup portable
	packaging/$@

aarch64: ## cross-build into build-aarch64
	scripts/setup build aarch64
	test -f build-aarch64/build.ninja || meson setup build-aarch64 $(MESON_OPTIONS) \
	    --cross-file build/deps/arm64.ini --cross-file scripts/aarch64.ini
	ninja -C build-aarch64

windows: ## cross-build a zip file in build-windows/weft/packages; LLVM takes hours the first time
	scripts/setup build windows windows-llvm
	scripts/windows/llvm build-windows/llvm
	scripts/windows/configure build-windows/weft -Dwindows_llvm='$(CURDIR)/build-windows/llvm' $(MESON_OPTIONS)
	ninja -C build-windows/weft
	packaging/zip build-windows/weft

check: all ## check formatting, lint, and the include rules between folders
	@scripts/setup check lint
	scripts/check $(BUILD)

format: ## format all C, C++ and OpenCL C
	@scripts/setup check
	scripts/check --format

clean: ## remove the build folder
	rm -rf $(BUILD)

help: ## list these targets
	@sed -n 's/^\([a-z0-9]*\):.*## /\1\t/p' Makefile | expand -t 12

# Meson would take a relative DESTDIR as relative to the build folder.
absolute = $(if $(filter /%,$(firstword $(1))),$(1),$(CURDIR)/$(1))
