"""The order in which docs/settings.md lists the settings of XCS."""

SETTINGS_BY_TOPIC = {
    "first": """
        population_size population_counts beta gamma exploration_rate error_threshold
        wildcards ga_threshold mutation_rate ga_subsumption estimate_noise memory_bits
        specify
    """,
    "exploring": "learning_step_limit untried_action_rate random_ties",
    "updates": """
        accuracy alpha nu update_order mam update_in_tests
        lambda_returns return_lambda return_horizon
    """,
    "covering": """
        covering covering_rounds phi phi_compares phi_replaces covered_start
        initial_prediction generalise_in_covering
    """,
    "breeding": """
        ga_clock crossover_rate crossover mutation generalise_in_mutation
        action_mutation child_start child_experience
    """,
    "deleting": "subsumption_experience low_fitness deletion_experience",
    "Specify": "specify_in_tests specify_experience specify_rate",
    "noise": "noise_beta noise_start noise_update inherited_noise",
    "memory": "register write_on_change internal_wildcards internal_action_wildcards",
}
