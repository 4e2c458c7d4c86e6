package wine.cellarbook.batch;

import java.util.List;
import java.util.Optional;
import org.apache.ibatis.annotations.Mapper;

@Mapper
interface BatchMapper {

  void insert(Batch batch, String wineryId);

  void updateStage(String id, Batch.Stage stage);

  Optional<Batch> find(String id, String wineryId);

  List<Batch> search(String wineryId, String variety, Integer vintage, Batch.Stage stage);
}
