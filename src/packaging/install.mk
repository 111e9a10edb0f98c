# make install    honours PREFIX and DESTDIR
# make deb        builds build/hilo_VERSION_ARCH.deb

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^.define HILO_VERSION "\(.*\)"/\1/p' include/hilo/base.h)
INSTALLED := $(DESTDIR)$(PREFIX)

.PHONY: install deb

$(BUILD)/hilo.1: $(HILO) $(PACKAGING)/manual.sh
	@sh $(PACKAGING)/manual.sh $(HILO) > $@

# These keep to the options that BSD's install has too. All can read the files, whatever the umask.
# $(call install_file,FILE,PATH) and $(call install_tree,FOLDER,PATH) copy to PATH under the prefix.
install_file = install -d "$(INSTALLED)/$(dir $(2))" && install -m 644 $(1) "$(INSTALLED)/$(2)"
install_tree = (cd $(1) && find . -type d) | while read -r name; do \
                   install -d "$(INSTALLED)/$(2)/$$name" && \
                   find "$(1)/$$name" -maxdepth 1 -type f \
                       -exec install -m 644 {} "$(INSTALLED)/$(2)/$$name" \; || exit 1; \
               done

# The workbench needs tools that building hilo does not, so it is installed only if it was built.
PAGE_IF_BUILT := $(if $(filter web,$(MAKECMDGOALS))$(wildcard $(WEB)/index.html),$(WEB)/index.html)

install: $(HILO) $(LIBRARY) $(BUILD)/hilo.1 | $(filter web,$(MAKECMDGOALS))
	@echo "  INSTALL $(INSTALLED)"
	@install -d "$(INSTALLED)/bin"
	@install -s $(HILO) "$(INSTALLED)/bin/hilo"
	@$(call install_file,$(LIBRARY),lib/libhilo.a)
	@$(call install_file,include/hilo.h,include/hilo.h)
	@sed 's|@PREFIX@|$(PREFIX)|; s|@VERSION@|$(VERSION)|' $(PACKAGING)/hilo.pc.in > $(BUILD)/hilo.pc
	@$(call install_file,$(BUILD)/hilo.pc,lib/pkgconfig/hilo.pc)
	@$(call install_file,$(BUILD)/hilo.1,share/man/man1/hilo.1)
	@$(call install_file,$(PACKAGING)/completion.bash,share/bash-completion/completions/hilo)
	@$(call install_file,$(PACKAGING)/completion.zsh,share/zsh/$(ZSH_FOLDER)/_hilo)
	@$(call install_file,README.md CHANGELOG.md CONTRIBUTING.md LICENSE,share/doc/hilo/)
	@$(call install_tree,docs,share/doc/hilo/docs)
	@$(call install_tree,examples,share/doc/hilo/examples)
ifneq ($(PAGE_IF_BUILT),)
	@$(call install_file,$(PAGE_IF_BUILT),share/hilo/workbench/index.html)
else
	@echo "The workbench is not built, so it was left out. 'make setup web install' adds it."
endif

ZSH_FOLDER := site-functions
STAGE := $(BUILD)/package

deb: $(HILO) $(BUILD)/hilo.1 | $(filter web,$(MAKECMDGOALS))
	@rm -rf $(STAGE)
	@$(MAKE) -s install DESTDIR=$(STAGE) PREFIX=/usr ZSH_FOLDER=vendor-completions
	@gzip -9n $(STAGE)/usr/share/man/man1/hilo.1
	@mv $(STAGE)/usr/share/doc/hilo/LICENSE $(STAGE)/usr/share/doc/hilo/copyright
	@install -d -m 755 $(STAGE) $(STAGE)/DEBIAN
	@sed "s|@VERSION@|$(VERSION)|; s|@ARCHITECTURE@|$$(dpkg --print-architecture)|; \
	      s|@LIBC@|$$(getconf GNU_LIBC_VERSION | cut -d ' ' -f 2)|" \
	    $(PACKAGING)/control.in > $(STAGE)/DEBIAN/control
	dpkg-deb --root-owner-group --build $(STAGE) $(BUILD)
