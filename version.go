package schedlab

// Version is this release. The Makefile reads it from this line.
const Version = "1.0.0"
