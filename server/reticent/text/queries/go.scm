(function_declaration name: (_) @name body: (_) @body) @function
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [
        (type_identifier) @owner
        (generic_type type: (_) @owner)
        (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])
      ]))
  name: (_) @name
  body: (_) @body) @function
(method_elem name: (_) @name) @function

(type_spec name: (_) @name) @class

(call_expression function: [(identifier) @call (selector_expression field: (_) @call)])

(import_spec name: (package_identifier)? @import path: (_ (_) @module))
