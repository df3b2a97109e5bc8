# Builds the example's library. Run it as: ciphermote toolchain exec -- make

# The folder of libciphermote, which has the headers too.
ifndef CIPHERMOTE_SRC
CIPHERMOTE_SRC := $(dir $(shell ciphermote toolchain build))
endif

NAME = signing
SOURCE = Signing.cc
MODE = release
include $(shell opp_configfilepath)

lib$(NAME)$(D)$(SHARED_LIB_SUFFIX): $(SOURCE) $(CIPHERMOTE_SRC)/libciphermote$(D)$(SHARED_LIB_SUFFIX)
	$(CXX) $(CXXFLAGS) $(filter-out -MMD -MP -MF %.d,$(CFLAGS)) -DINET_IMPORT -DCIPHERMOTE_IMPORT \
	    -I$(OMNETPP_INCL_DIR) -I$(INET_ROOT)/src -I$(CIPHERMOTE_SRC) -c $< -o $(NAME).o
	$(SHLIB_LD) -o $@ $(NAME).o $(LDFLAGS) $(KERNEL_LIBS) -L$(INET_ROOT)/src -lINET$(D) -L$(CIPHERMOTE_SRC) -lciphermote$(D) \
	    -Wl,-rpath,$(abspath $(INET_ROOT)/src) -Wl,-rpath,$(abspath $(CIPHERMOTE_SRC))
	rm $(NAME).o
