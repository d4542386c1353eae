import pytest


def test_an_outlier_does_not_round_away_the_other_activations():
    torch = pytest.importorskip("torch")
    if not torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        pytest.skip("Integers are used on x86 only.")
    from intact_lab.models.embedded_integers import use_integers

    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(256, 64), torch.randn(1, 8, 256)
    inputs[..., 5] = 300
    with torch.inference_mode():
        layer.weight[:, 5] = 0
        exact = layer(inputs)
        use_integers(layer, torch.float32)
        rounded, alone = layer(inputs), layer(inputs[:, :1])
    assert torch.cosine_similarity(rounded.flatten(), exact.flatten(), dim=0) > 0.95
    assert torch.equal(rounded[:, :1], alone)
