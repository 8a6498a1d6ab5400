# `make setup run` builds joulesim and runs its built-in study; `make setup test` runs the suite.

VERSION := 1.1.0
BUILD ?= build
DATA ?= ../shared/data
CFLAGS ?= -O2 -g -flto=auto

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules --no-print-directory

# Use every processor, unless told otherwise or one goal would disturb the next.
ifeq ($(filter-out 0,$(MAKELEVEL))$(filter clean bench format,$(MAKECMDGOALS)),)
MAKEFLAGS += -j$(shell nproc)
endif

LAYERS := base workloads traces models sim experiments library
find_files = $(sort $(shell find $(wildcard $1) /dev/null -type f \( $2 \)))
LIBRARY_SOURCES := $(call find_files,$(LAYERS),-name '*.c')
CLI_SOURCES := $(wildcard cli/*.c)
HEADERS := $(call find_files,$(LAYERS) cli,-name '*.h')
EMBEDDED := $(call find_files,$(LAYERS),-path '*/data/*')
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)

# The shell asks pkg-config as each recipe runs, which is after `setup` has installed it.
PACKAGES := gio-2.0 gmodule-no-export-2.0 gsl sqlite3 libcjson libxxhash
PACKAGE_CFLAGS = $$(pkg-config --cflags $(PACKAGES) | sed 's/\(^\| \)-I/ -isystem /g')
LIBS = $$(pkg-config --libs $(PACKAGES)) -lcsv -lglpk -lm

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wvla -Wundef \
	-Wmissing-prototypes -Wwrite-strings -Wformat=2 $(if $(WERROR),-Werror)
# Fused multiply-adds would make results depend on the processor.
LANGUAGE := -std=c11 -D_XOPEN_SOURCE=700 -fopenmp -ffp-contract=off
# The same objects go into the shared library, where nothing may replace one of its functions.
RELOCATABLE := -fPIC -fno-semantic-interposition
INCLUDES = -I. -Isim -I$(BUILD)/gen $(PACKAGE_CFLAGS)
COMPILE = $(CC) $(LANGUAGE) $(RELOCATABLE) $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -fopenmp $(CFLAGS) $(LDFLAGS)

# `make V=1` shows whole commands.
say = $(if $(V),,@echo '  $1 $@';) mkdir -p $(@D);

PROGRAM := $(BUILD)/joulesim
LIBRARY := $(BUILD)/libjoulesim.a
SONAME := libjoulesim.so.1
SHARED_LIBRARY := $(BUILD)/$(SONAME)
GENERATED := $(EMBEDDED:%=$(BUILD)/gen/%.inc) $(BUILD)/gen/version.inc
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

.PHONY: all setup run clean
all: $(PROGRAM)

setup:
	@scripts/setup

run: $(PROGRAM)
	$(PROGRAM) run

clean:
	rm -rf $(BUILD)

$(PROGRAM): $(call objects,$(CLI_SOURCES)) $(LIBRARY)
	$(call say,LINK) $(LINK) -o $@ $^ $(LIBS)

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES))
	$(call say,AR) rm -f $@; $(AR) qcs $@ $^

$(SHARED_LIBRARY): $(call objects,$(LIBRARY_SOURCES)) library/exports.map
	$(call say,LINK) $(LINK) -shared -o $@ $(filter %.o,$^) $(LIBS) \
		-Wl,-soname,$(SONAME),--version-script=library/exports.map

$(BUILD)/obj/%.o: %.c | $(GENERATED) $(AFTER_SETUP)
	$(call say,CC) $(COMPILE) -MMD -MP -c -o $@ $<

# A file under a data/ folder becomes the body of a C array: its bytes, then a zero.
$(BUILD)/gen/%.inc: %
	$(call say,EMBED) { od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo 0; } >$@

# Stored runs carry this digest, so that a changed program never reuses an older one's results.
$(BUILD)/gen/version.inc: $(LIBRARY_SOURCES) $(CLI_SOURCES) $(HEADERS) $(EMBEDDED) Makefile
	$(call say,GEN) printf '#define VERSION "%s"\n#define SOURCE_DIGEST "%s"\n' \
		$(VERSION) "$$(cat $^ | sha256sum | cut -c1-16)" >$@

include $(wildcard make/*.mk)
-include $(call find_files,$(BUILD)/obj,-name '*.d')
