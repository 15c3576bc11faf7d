; What JavaScript and TypeScript share.

(function_declaration name: (_) @name body: (_) @body) @function
(generator_function_declaration name: (_) @name body: (_) @body) @function
(method_definition name: (_) @name body: (_) @body) @function
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)]
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function
(pair
  key: (property_identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function

(class_declaration name: (_) @name body: (_) @body) @class

(call_expression function: [(identifier) @call (member_expression property: (_) @call)])
(new_expression constructor: [(identifier) @call (member_expression property: (_) @call)])

(import_statement
  (import_clause [(identifier) @import (namespace_import (identifier) @import)])
  source: (string (string_fragment) @module))
(import_statement
  (import_clause (named_imports (import_specifier name: (_) @import !alias)))
  source: (string (string_fragment) @module))
(import_statement
  (import_clause (named_imports (import_specifier name: (_) @original alias: (_) @import)))
  source: (string (string_fragment) @module))
(variable_declarator
  name: [(identifier) @import (object_pattern (shorthand_property_identifier_pattern) @import)]
  value: (call_expression
    function: (identifier) @_callee
    arguments: (arguments (string (string_fragment) @module)))
  (#eq? @_callee "require"))
