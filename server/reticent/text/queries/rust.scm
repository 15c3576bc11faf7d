(function_item name: (_) @name body: (_) @body) @function
(function_signature_item name: (_) @name) @function

(struct_item name: (_) @name body: (_)? @body) @class
(enum_item name: (_) @name body: (_) @body) @class
(trait_item name: (_) @name body: (_) @body) @class
(impl_item
  type: [
    (type_identifier) @name
    (scoped_type_identifier name: (_) @name)
    (generic_type type: (type_identifier) @name)
    (reference_type type: (type_identifier) @name)
  ]
  body: (_) @body) @class

(call_expression
  function: [
    (identifier) @call
    (field_expression field: (field_identifier) @call)
    (scoped_identifier name: (_) @call)
  ])
(generic_function
  function: [
    (identifier) @call
    (field_expression field: (field_identifier) @call)
    (scoped_identifier name: (_) @call)
  ])
(macro_invocation macro: (identifier) @call)
; A macro's arguments are not parsed, but a name before a parenthesis is nearly always a call.
(token_tree (identifier) @call . (token_tree . "("))

(use_declaration argument: (scoped_identifier path: (_) @module name: (_) @import))
(use_list (scoped_identifier path: (_) @module name: (_) @import))
(scoped_use_list path: (_) @module list: (use_list (identifier) @import))
(use_as_clause path: (scoped_identifier path: (_) @module name: (_) @original) alias: (_) @import)
(scoped_use_list
  path: (_) @module
  list: (use_list (use_as_clause path: (identifier) @original alias: (_) @import)))
