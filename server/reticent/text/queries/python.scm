(function_definition name: (identifier) @name body: (_) @body) @function

(class_definition name: (identifier) @name body: (_) @body) @class

(call function: [(identifier) @call (attribute attribute: (identifier) @call)])

(import_statement name: (dotted_name . (identifier) @import) @module)
(import_statement name: (aliased_import name: (_) @module alias: (_) @import))
(import_from_statement module_name: (_) @module name: (dotted_name) @import)
(import_from_statement
  module_name: (_) @module
  name: (aliased_import name: (_) @original alias: (_) @import))
