; Read together with c.scm.

(function_definition
  declarator: [
    (function_declarator declarator: [(field_identifier) (destructor_name) (operator_name)] @name)
    (pointer_declarator (function_declarator declarator: (field_identifier) @name))
    (reference_declarator
      (function_declarator declarator: [(identifier) (field_identifier) (operator_name)] @name))
  ]
  body: (_) @body) @function
(function_definition
  declarator: [
    (function_declarator declarator: (qualified_identifier) @name)
    (pointer_declarator (function_declarator declarator: (qualified_identifier) @name))
    (reference_declarator (function_declarator declarator: (qualified_identifier) @name))
  ]
  body: (_) @body) @function
(field_declaration
  declarator: [
    (function_declarator declarator: (field_identifier) @name)
    (pointer_declarator (function_declarator declarator: (field_identifier) @name))
    (reference_declarator (function_declarator declarator: (field_identifier) @name))
  ]) @function

(class_specifier name: (type_identifier) @name body: (_) @body) @class

(call_expression
  function: [
    (template_function name: (_) @call)
    (qualified_identifier name: [(identifier) @call (template_function name: (_) @call)])
    (qualified_identifier name: (qualified_identifier name: (identifier) @call))
  ])
(new_expression type: (type_identifier) @call)

(using_declaration (qualified_identifier scope: (_) @module name: (identifier) @import))
