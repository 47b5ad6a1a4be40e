def test_unknown_address_is_not_found(device, manager):
    assert device(manager).goto("/nowhere/").status == 404
