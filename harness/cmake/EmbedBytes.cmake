# Run at build time by curepro_embed_library: writes INPUT into OUTPUT as curepro::embedded::NAME.
file(READ ${INPUT} digits HEX)
file(SIZE ${INPUT} size)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
file(WRITE ${OUTPUT} "#include <string_view>\nnamespace curepro::embedded {\n"
  "extern const std::string_view ${NAME}{\"${bytes}\", ${size}};\n}\n")
