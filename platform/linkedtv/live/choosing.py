"""The local stages, or their live forms where the settings name a service. Those are imported only then."""

from linkedtv.folder import DataFolder
from linkedtv.graph.store import Store
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.inference import Inference
from linkedtv.linking.linker import Linker
from linkedtv.linking.settings import LinkingSettings
from linkedtv.live.settings import LiveSettings


def open_knowledge(folder: DataFolder) -> KnowledgeBase:
    if (settings := LiveSettings.load(folder)).dbpedia_endpoint:
        from linkedtv.live.dbpedia import LiveKnowledge

        return LiveKnowledge(folder, settings)
    return KnowledgeBase(folder.knowledge)


def open_inference(store: Store, folder: DataFolder) -> Inference:
    if LiveSettings.load(folder).dbpedia_endpoint:
        from linkedtv.live.dbpedia import LiveInference

        return LiveInference(store, open_knowledge(folder))
    return Inference(store, open_knowledge(folder))


def open_linker(knowledge: KnowledgeBase, pipeline: str | None, folder: DataFolder) -> Linker:
    if (settings := LiveSettings.load(folder)).spotlight_url:
        from linkedtv.live.spotlight import SpotlightLinker

        return SpotlightLinker(knowledge, pipeline, folder, settings)
    return Linker(knowledge, pipeline, guess_names=LinkingSettings.load(folder).guess_names)
