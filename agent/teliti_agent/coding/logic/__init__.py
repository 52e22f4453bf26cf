"""What a module does beyond holding fields: formulas, rules, buttons and rights."""
